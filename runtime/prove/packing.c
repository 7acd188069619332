#include "prove/packing.h"

enum { SHORTEST_SPAN = 8 }; /* words; for fewer, empty fields are quicker than memcmp */

static int end_word(const Packing *packing) {
    return packing->from < packing->to ? (int)((packing->to + 7) / 8) : 0;
}

/* The bits of a word that lie in the range. */
static uint64_t range_mask(const Packing *packing, int word) {
    uint8_t bytes[sizeof(uint64_t)];
    uint64_t mask;
    for (uint32_t i = 0, at = 8 * word; i < sizeof bytes; i++, at++)
        bytes[i] = at >= packing->from && at < packing->to ? UINT8_MAX : 0;
    memcpy(&mask, bytes, sizeof mask);
    return mask;
}

/* A field lies within one word of the key, so the bits may take two. */
static void bits_append(Packing *packing, int word, uint64_t mask) {
    do {
        uint64_t rest = mask;
        for (int room = 64 - packing->bits % 64; room > 0 && rest; room--)
            rest &= rest - 1;
        PUSH(packing->fields, (Field){mask ^ rest, packing->base[word], 0, word, packing->bits / 64,
                                      packing->bits % 64});
        packing->bits += __builtin_popcountll(mask ^ rest);
        mask = rest;
    } while (mask);
}

/* Every word is tested for a misfit, by a span or by a field, which may be empty. */
static void tests_arrange(Packing *packing) {
    int end = end_word(packing), whole_end = (int)(packing->to / 8);
    packing->constant.count = packing->tidy_fields = 0;
    for (int word = (int)(packing->from / 8); word < end;) {
        int last = word;
        while (8 * (uint32_t)word >= packing->from && last < whole_end && !packing->varying[last])
            last++;
        if (last - word >= SHORTEST_SPAN) {
            PUSH(packing->constant, (Span){word, last});
            word = last;
            continue;
        }
        if (!packing->varying[word])
            bits_append(packing, word, 0);
        packing->tidy_fields++;
        word++;
    }
    packing->tidy_fields += lurch_packing_words(packing);
    EACH (field, packing->fields)
        field->fixed = range_mask(packing, field->word) & ~packing->varying[field->word];
}

void lurch_packing_widen(Packing *packing, const uint64_t *differences) {
    int kept = 0;
    EACH (field, packing->fields)
        if (field->mask)
            packing->fields.items[kept++] = *field;
    packing->fields.count = kept;
    for (int word = (int)(packing->from / 8); word < end_word(packing); word++) {
        uint64_t fresh = differences[word] & ~packing->varying[word];
        if (fresh && (fresh &= range_mask(packing, word)))
            bits_append(packing, word, fresh);
        packing->varying[word] |= fresh;
    }
    tests_arrange(packing);
}

Packing lurch_packing_new(const Word *base, uint32_t from, uint32_t to) {
    Packing packing = {from, to, base, .varying = NEW(uint64_t, to / 8 + 1)};
    tests_arrange(&packing);
    return packing;
}

Packing lurch_packing_tidied(const Packing *packing, const uint64_t *differences) {
    Packing tidy = lurch_packing_new(packing->base, packing->from, packing->to);
    uint64_t *all = NEW(uint64_t, end_word(packing));
    for (int word = 0; word < end_word(packing); word++)
        all[word] = packing->varying[word] | (differences ? differences[word] : 0);
    lurch_packing_widen(&tidy, all);
    lurch_release(all);
    return tidy;
}

void lurch_packing_release(Packing packing) {
    lurch_release(packing.varying);
    lurch_release(packing.fields.items);
    lurch_release(packing.constant.items);
}

/* The reverse of lurch_bits_gather, as PDEP. */
static uint64_t bits_scatter(uint64_t bits, uint64_t mask) {
    uint64_t word = 0;
#if defined(__x86_64__)
    if (__builtin_expect(lurch_has_pdep, 1)) {
        __asm__ volatile("pdep %2, %1, %0" : "=r"(word) : "r"(bits), "r"(mask));
        return word;
    }
#endif
    for (; mask; mask &= mask - 1, bits >>= 1)
        word |= mask & -mask & -(bits & 1);
    return word;
}

void lurch_unpack(const Packing *packing, const uint64_t *key, Word *state) {
    EACH (field, packing->fields) {
        if (!field->mask)
            break;
        uint64_t difference = bits_scatter(key[field->key_word] >> field->shift, field->mask);
        state[field->word] ^= (state[field->word] ^ field->base ^ difference) & field->mask;
    }
}
