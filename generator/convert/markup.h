/* XML and HTML, written so that no name from a chart can become markup. */
#ifndef CONVERT_MARKUP_H
#define CONVERT_MARKUP_H

#include "base/text.h"

/* The format is markup, and every %s is text, safe in an element or a quoted attribute. Characters
 * that XML forbids become U+FFFD. The only other conversions are %d, and %f with a precision. */
void markup_print(Text *out, const char *format, ...) PRINTF_LIKE(2);

#endif
