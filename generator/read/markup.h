/* XML that lurch does not interpret, as text that can be compared. */
#ifndef READ_MARKUP_H
#define READ_MARKUP_H

#include "read/xml.h"

/* The elements on one line. The layout and the order of attributes make no difference to it. */
const char *markup_spell(Elements elements);

#endif
