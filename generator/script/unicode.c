#include "script/unicode.h"

#include "base/text.h"

enum {
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATES_END = 0xe000,
    FIRST_PAIRED = 0x10000
};

typedef struct {
    uint32_t first, last;
} Range;

static const Range SPACES[] = {
    {'\t', '\r'},     {' ', ' '},       {0xa0, 0xa0},     {0x1680, 0x1680}, {0x2000, 0x200a},
    {0x2028, 0x2029}, {0x202f, 0x202f}, {0x205f, 0x205f}, {0x3000, 0x3000}, {0xfeff, 0xfeff}};

static const Range SYMBOLS[] = {
    {0x80, 0xa9},     {0xab, 0xb4},     {0xb6, 0xb9},       {0xbb, 0xbf},
    {0xd7, 0xd7},     {0xf7, 0xf7},     {0x2000, 0x20ff},   {0x2190, 0x2bff},
    {0x2e00, 0x2e7f}, {0x3000, 0x3004}, {0x3008, 0x3020},   {0xfe10, 0xfe6f},
    {0xff00, 0xff0f}, {0xff1a, 0xff20}, {0xff3b, 0xff40},   {0xff5b, 0xff64},
    {0xffe0, 0xffff}, {0xe000, 0xf8ff}, {0x1f000, 0x1ffff}, {0xe0000, UNICODE_BROKEN}};

static bool ranges_contain(const Range *ranges, int count, uint32_t character) {
    for (int i = 0; i < count; i++)
        if (ranges[i].first <= character && character <= ranges[i].last)
            return true;
    return false;
}

static bool is_surrogate(uint32_t unit) {
    return HIGH_SURROGATE <= unit && unit < SURROGATES_END;
}

uint32_t unicode_next(const char **text) {
    static const uint32_t SMALLEST[] = {0, 0x80, 0x800, FIRST_PAIRED};
    uint32_t lead = (unsigned char)*(*text)++;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc0 || lead >= 0xf8)
        return UNICODE_BROKEN;
    int more = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t character = lead & (0x3fU >> more);
    for (int i = 0; i < more; i++) {
        if (!byte_continues_character(**text))
            return UNICODE_BROKEN;
        character = character << 6 | (*(*text)++ & 0x3f);
    }
    bool legal = character >= SMALLEST[more] && character < UNICODE_BROKEN;
    return legal && !is_surrogate(character) ? character : UNICODE_BROKEN;
}

uint32_t unicode_peek(const char *text) {
    return unicode_next(&text);
}

bool unicode_ends_line(uint32_t character) {
    return character == '\n' || character == '\r' || character == 0x2028 || character == 0x2029;
}

bool unicode_is_space(uint32_t character) {
    return ranges_contain(SPACES, COUNT_OF(SPACES), character);
}

bool unicode_is_digit(uint32_t character) {
    return '0' <= character && character <= '9';
}

int unicode_digit_value(uint32_t character) {
    if (unicode_is_digit(character))
        return (int)character - '0';
    uint32_t lower = character | ('a' - 'A');
    return 'a' <= lower && lower <= 'z' ? (int)lower - 'a' + 10 : 36;
}

bool unicode_is_letter(uint32_t character) {
    if (character >= 0x80)
        return !unicode_is_space(character) &&
               !ranges_contain(SYMBOLS, COUNT_OF(SYMBOLS), character);
    int value = unicode_digit_value(character);
    return character == '_' || character == '$' || (10 <= value && value < 36);
}

const char *unicode_skip_spaces(const char *text) {
    while (unicode_is_space(unicode_peek(text)))
        unicode_next(&text);
    return text;
}

const char *unicode_skip_word(const char *text) {
    while (unicode_is_letter(unicode_peek(text)) || unicode_is_digit(unicode_peek(text)))
        unicode_next(&text);
    return text;
}

const char *unicode_trim(const char *text) {
    const char *start = unicode_skip_spaces(text);
    const char *end = start;
    for (text = start; *text;)
        if (!unicode_is_space(unicode_next(&text)))
            end = text;
    return string_slice(start, (size_t)(end - start));
}

void units_append(Units *units, uint32_t character) {
    if (character == UNICODE_BROKEN)
        character = LOW_SURROGATE;
    if (character >= FIRST_PAIRED) {
        PUSH(*units, (uint16_t)(HIGH_SURROGATE + ((character - FIRST_PAIRED) >> 10)));
        character = LOW_SURROGATE + (character & 0x3ff);
    }
    PUSH(*units, (uint16_t)character);
}

Units units_of(const char *text) {
    Units units = {0};
    while (*text)
        units_append(&units, unicode_next(&text));
    return units;
}

static void character_append(Text *text, uint32_t character) {
    static const unsigned char LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= FIRST_PAIRED);
    char bytes[4];
    for (int i = more; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(LEADS[more] | character);
    text_append(text, bytes, (size_t)more + 1);
}

const char *units_to_string(Units units, int start, int end) {
    Text text = {0};
    for (int i = start; i < end; i++) {
        uint32_t character = units.items[i];
        uint32_t next = i + 1 < end ? units.items[i + 1] : 0;
        if ((character & 0xfc00) == HIGH_SURROGATE && (next & 0xfc00) == LOW_SURROGATE) {
            character = FIRST_PAIRED + ((character & 0x3ff) << 10 | (next & 0x3ff));
            i++;
        }
        if (character == 0 || is_surrogate(character))
            return NULL;
        character_append(&text, character);
    }
    return text_string(&text);
}
