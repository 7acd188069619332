/* Constants as C spells them, ready to be arguments of m4 macros. */
#ifndef EMIT_C_LITERAL_H
#define EMIT_C_LITERAL_H

#include "base/diagnostic.h"

#include <stdint.h>

const char *c_real(double value);
const char *c_bits(uint64_t bits);
/* NULL gives NULL. */
const char *c_string(const char *user_text);
/* The initialiser of a LurchPlace. */
const char *c_place(Location at);

/* The user's text stands in string literals and in `//` comments, and this is safe in both. */
void c_byte_spell(Text *output, unsigned char byte);

#endif
