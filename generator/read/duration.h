/* Delays as charts write them. */
#ifndef READ_DURATION_H
#define READ_DURATION_H

#include <stdbool.h>

/* A delay such as "1.5s" or "200ms" in milliseconds. False if it is no duration. */
bool duration_parse(const char *text, double *milliseconds);
/* Also takes a space before the unit, and units such as `sec`, `m`, `min` and `h`. `legal` says
 * whether the standard allows the text as it is. */
bool duration_parse_loosely(const char *text, double *milliseconds, bool *legal);

#endif
