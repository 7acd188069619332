/* Characters as ECMAScript sees them, in text that is kept as UTF-8. */
#ifndef SCRIPT_UNICODE_H
#define SCRIPT_UNICODE_H

#include "base/text.h"

#include <stdint.h>

/* Stands for bytes that are not valid UTF-8. */
enum { UNICODE_BROKEN = 0x110000 };

/* A string as UTF-16 code units, by which ECMAScript indexes and compares strings. */
typedef LIST(uint16_t) Units;

/* Returns the character at `*text` and steps over it. */
uint32_t unicode_next(const char **text);
uint32_t unicode_peek(const char *text);

bool unicode_ends_line(uint32_t character);
/* White space, including the characters that end a line. */
bool unicode_is_space(uint32_t character);
bool unicode_is_digit(uint32_t character);
/* Whether a name may start with the character. Outside ASCII this is approximate: all but spaces
 * and the blocks of symbols and punctuation count as letters. */
bool unicode_is_letter(uint32_t character);
/* The value of a digit in a radix up to 36, or 36 for any other character. */
int unicode_digit_value(uint32_t character);

const char *unicode_skip_spaces(const char *text);
/* Steps over letters and digits. */
const char *unicode_skip_word(const char *text);
const char *unicode_trim(const char *text);

void units_append(Units *units, uint32_t character);
Units units_of(const char *text);
/* The units from `start` up to `end`. NULL if they hold a zero or half of a surrogate pair. */
const char *units_to_string(Units units, int start, int end);

#endif
