#include "analyse/slip.h"

#include "script/unicode.h"

#include <string.h>

/* From here on, a character is a syllable or a word. */
enum { FIRST_IDEOGRAPH = 0x2e80 };

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static bool is_upper(uint32_t character) {
    return 'A' <= character && character <= 'Z';
}

bool slip_is_letter(uint32_t character) {
    return unicode_is_letter(character) && character != '_' && character != '$' &&
           character < FIRST_IDEOGRAPH;
}

static SlipKind kind_of(const char *longer, const char *shorter) {
    const char *whole = shorter;
    uint32_t first = unicode_next(&longer);
    if (string_equal(longer, whole))
        return SLIP_EXTRA;
    if (!*shorter)
        return SLIP_NONE;
    uint32_t second = unicode_next(&shorter);
    if (string_equal(longer, shorter))
        return SLIP_WRONG;
    bool swapped = *longer && *shorter && unicode_next(&longer) == second &&
                   unicode_next(&shorter) == first && string_equal(longer, shorter);
    return swapped ? SLIP_SWAP : SLIP_NONE;
}

Slip slip_between(const char *one, const char *other) {
    bool in_order = strlen(one) >= strlen(other);
    const char *longer = in_order ? one : other;
    const char *shorter = in_order ? other : one;
    size_t same = 0;
    while (longer[same] && longer[same] == shorter[same])
        same++;
    if (!longer[same])
        return (Slip){.kind = SLIP_NONE};
    while (same > 0 && continues_character(longer[same]))
        same--;
    Slip slip = {.kind = kind_of(longer + same, shorter + same), .name = longer};
    slip.place = longer + same;
    slip.one = unicode_peek(slip.place);
    slip.other = slip.kind == SLIP_EXTRA ? slip.one : unicode_peek(shorter + same);
    return slip;
}

static bool starts_word(uint32_t before, uint32_t character, uint32_t after) {
    if (!slip_is_letter(before) || !slip_is_letter(character))
        return true;
    return is_upper(character) && (!is_upper(before) || ('a' <= after && after <= 'z'));
}

SlipWord slip_word(Slip slip) {
    SlipWord word = {0};
    uint32_t before = 0;
    for (const char *next = slip.name; *next;) {
        const char *here = next;
        uint32_t character = unicode_next(&next);
        if (starts_word(before, character, unicode_peek(next))) {
            if (here > slip.place)
                break;
            word = (SlipWord){.at_start = here == slip.place};
        }
        word.length++;
        word.at_end = here == slip.place;
        before = character;
    }
    return word;
}
