/* The XML declaration, which lurch reads itself because people put things before it. */
#ifndef READ_DECLARATION_H
#define READ_DECLARATION_H

#include "base/diagnostic.h"

/* NULL for Unicode, whose form the bytes show better than a declaration does, and for ASCII. */
const char *declaration_encoding(const char *bytes);
/* The text with spaces for its declaration, since it is UTF-8 by now, whatever that says. */
const char *declaration_blank(const Source *source, Remarks *notes);

#endif
