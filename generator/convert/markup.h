/* XML and HTML, written so that no name from a chart can become markup. */
#ifndef CONVERT_MARKUP_H
#define CONVERT_MARKUP_H

#include "base/text.h"

/* Like text_print, but each %s is escaped, for an element or an attribute in double quotes.
 * Characters that XML forbids become U+FFFD. The only other conversions are %d, and %f with a
 * precision. */
void markup_print(Text *out, const char *format, ...) PRINTF_LIKE(2);

#endif
