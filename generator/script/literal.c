#include "script/literal.h"

#include "script/number.h"
#include "script/unicode.h"

#include <string.h>

/* No string can hold it, so it marks one as not understood. */
enum { UNREADABLE = 0 };

static const Constant NOT_UNDERSTOOD = {.kind = CONSTANT_UNDEFINED};

Constant literal_scan_number(const char **text, Language language) {
    const char *start = *text;
    bool may_be_octal = start[0] == '0' && unicode_is_digit(unicode_peek(start + 1));
    double number = number_scan_literal(text);
    const char *end = *text;
    *text = unicode_skip_word(end);
    bool may_be_wider = language != LANGUAGE_ECMASCRIPT && number > NUMBER_MAX_SAFE;
    return may_be_octal || may_be_wider || *text != end ? NOT_UNDERSTOOD : constant_number(number);
}

static uint32_t hex_scan(const char **text, int count) {
    uint32_t character = 0;
    for (; count > 0; count--, ++*text) {
        int digit = unicode_digit_value(unicode_peek(*text));
        if (digit >= 16)
            return UNREADABLE;
        character = character * 16 + (uint32_t)digit;
    }
    return character;
}

static uint32_t code_point_scan(const char **text) {
    if (**text != '{')
        return hex_scan(text, 4);
    ++*text;
    double character = number_scan_digits(text, 16);
    if (**text != '}' || !(character < UNICODE_BROKEN))
        return UNREADABLE;
    ++*text;
    return (uint32_t)character;
}

static uint32_t escape_meaning(uint32_t character, const char **text) {
    switch (character) {
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case 'x': return hex_scan(text, 2);
    case 'u': return code_point_scan(text);
    default: return unicode_is_digit(character) ? UNREADABLE : character;
    }
}

/* Reads CR and CR LF as LF. */
static uint32_t character_scan(const char **text) {
    uint32_t character = unicode_next(text);
    if (character != '\r')
        return character;
    *text += **text == '\n';
    return '\n';
}

static void escape_scan(const char **text, Language language, Units *units) {
    if (!**text)
        return;
    bool shared = language != LANGUAGE_JEXL && language != LANGUAGE_OTHER &&
                  strchr("nrt\\'\"", **text) != NULL;
    uint32_t character = character_scan(text);
    if (language != LANGUAGE_ECMASCRIPT && !shared)
        units_append(units, UNREADABLE);
    else if (!unicode_ends_line(character))
        units_append(units, escape_meaning(character, text));
}

static Constant string_value(Units units) {
    const char *string = units_to_string(units, 0, units.count);
    return string ? constant_string(string) : NOT_UNDERSTOOD;
}

bool literal_scan_string(const char **text, Language language, Constant *value) {
    uint32_t quote = unicode_next(text);
    Units units = {0};
    while (**text && **text != '\n' && **text != '\r') {
        uint32_t character = unicode_next(text);
        if (character == quote) {
            bool is_character = language == LANGUAGE_CPLUSPLUS && quote == '\'';
            *value = is_character ? NOT_UNDERSTOOD : string_value(units);
            return true;
        }
        bool may_interpolate = language == LANGUAGE_JEXL && quote == '"' && character == '$';
        if (character == '\\')
            escape_scan(text, language, &units);
        else
            units_append(&units, may_interpolate ? UNREADABLE : character);
    }
    return false;
}

bool literal_scan_template(const char **text, Constant *value) {
    Units units = {0};
    for (++*text; **text;) {
        uint32_t character = character_scan(text);
        if (character == '`' || (character == '$' && **text == '{')) {
            *text += character == '$';
            *value = string_value(units);
            return true;
        }
        if (character == '\\')
            escape_scan(text, LANGUAGE_ECMASCRIPT, &units);
        else
            units_append(&units, character);
    }
    return false;
}

bool literal_opens_substitution(const char *piece) {
    return piece[strlen(piece) - 1] == '{';
}

bool literal_scan_regex(const char **text) {
    bool in_class = false;
    for (++*text; **text && !unicode_ends_line(unicode_peek(*text));) {
        uint32_t character = unicode_next(text);
        if (character == '\\' && **text) {
            unicode_next(text);
        } else if (character == '[' || character == ']') {
            in_class = character == '[';
        } else if (character == '/' && !in_class) {
            *text = unicode_skip_word(*text);
            return true;
        }
    }
    return false;
}
