/* Delays as charts write them. The standard's own forms are duration_parse, in chart.h. */
#ifndef READ_DURATION_H
#define READ_DURATION_H

#include <stdbool.h>

/* Also takes a space before the unit, and units such as `sec`, `m`, `min` and `h`. `legal` says
 * whether the standard allows the text as it is. */
bool duration_parse_loosely(const char *text, double *milliseconds, bool *legal);

#endif
