/* ECMAScript's conversions between numbers and their spellings. */
#ifndef SCRIPT_NUMBER_H
#define SCRIPT_NUMBER_H

#include <stdint.h>

/* 2 to the 53rd, less one. */
#define NUMBER_MAX_SAFE 9007199254740991.0

/* The fewest digits that read back as the same number. */
const char *number_to_string(double number);
/* toFixed, for 0 to 100 decimals. */
const char *number_to_fixed(double number, int decimals);
/* For a safe integer and a radix from 2 to 36. */
const char *number_to_radix(double integer, int radix);
uint32_t number_to_uint32(double number);
int32_t number_to_int32(double number);

/* Each of the next three reads the longest number at `*text` and advances past it. If there is
 * none, it returns NaN and does not advance. */

/* An unsigned literal: decimal, or after 0x, 0o or 0b. */
double number_scan_literal(const char **text);
/* A decimal or `Infinity`, with any sign. */
double number_scan_float(const char **text);
/* Digits with no sign or prefix. Past the safe integers, the result is correctly rounded only if
 * the radix is 10 or a power of two. */
double number_scan_digits(const char **text, int radix);

/* ToNumber. */
double number_from_string(const char *text);

#endif
