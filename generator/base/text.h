/* Strings in the command arena. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/failure.h"
#include "base/memory.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A string under construction. All zeros is the empty string. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

/* Makes room for this many more bytes. */
void text_reserve(Text *text, size_t more);
void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_add_number(Text *text, int64_t number);
void text_print(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprint(Text *text, const char *format, va_list arguments);
const char *text_string(const Text *text);

const char *string_format(const char *format, ...) PRINTF_LIKE(1);
const char *string_vformat(const char *format, va_list arguments);
const char *string_slice(const char *bytes, size_t length);
const char *string_copy(const char *string); /* NULL for NULL */
bool string_starts(const char *string, const char *prefix);
/* Whether `string` is in `words`, a list with one space between its entries. False for NULL. */
bool string_among(const char *string, const char *words);
/* Trims the ends, and turns each run of white space into one space. */
const char *string_squeeze(const char *string);
/* The string as JSON writes it, with its quotes. */
const char *string_quote(const char *string);
/* Splits a string at white space. NULL gives no words. */
Names string_words(const char *string);
/* FNV-1a. */
uint64_t string_hash(const char *string);

/* NULL equals only NULL. */
static inline bool string_equal(const char *a, const char *b) {
    return a == b || (a && b && *a == *b && strcmp(a, b) == 0);
}

/* Whether a byte of UTF-8 is the second or a later one of its character. */
static inline bool byte_continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

bool names_contain(Names names, const char *name);
/* Appends the name unless it is there, and says whether it did. */
bool names_add(Names *names, const char *name);
const char *names_join(Names names, const char *separator);

#endif
