/* Packs a range of a state's bytes into a short key.
 *
 * Most bits of a state never change: a byte holds a flag, an array has room to spare, or a counter
 * stays small. So the key holds only the bits in which some state has differed from the first one,
 * the *base*. A state that differs in another bit is a *misfit*, and the packing is then widened.
 * The new bits go at the end of the key, where older keys have zeros, so those stay valid. */
#ifndef RUNTIME_PACKING_H
#define RUNTIME_PACKING_H

#include "support/support.h"

/* A state is read as an array of these. */
typedef uint64_t __attribute__((may_alias)) Word;

/* Some bits of one word of a state, and where they lie in the key. */
typedef struct {
    uint64_t mask;
    uint64_t base, fixed; /* the word in the base state, and those bits that have never varied */
    int word;
    int key_word, shift;
} Field;

typedef struct {
    int first, end; /* words */
} Span;

typedef struct {
    uint32_t from, to; /* the range, in bytes */
    const Word *base;
    uint64_t *varying; /* for each word */
    LIST(Field) fields;
    LIST(Span) constant; /* long runs of words in which nothing has varied; they have no fields */
    int bits;            /* in a key */
    int tidy_fields;     /* about as many as lurch_packing_tidied would give */
} Packing;

/* The base must outlast it. */
Packing lurch_packing_new(const Word *base, uint32_t from, uint32_t to);
void lurch_packing_release(Packing packing);
/* `differences` has a word for each of the state's, with the bits that must fit. */
void lurch_packing_widen(Packing *packing, const uint64_t *differences);
/* Another packing, with one field for each word, of the same bits and of any `differences`. Its
 * keys are different. */
Packing lurch_packing_tidied(const Packing *packing, const uint64_t *differences);

static inline int lurch_packing_words(const Packing *packing) {
    return (packing->bits + 63) / 64;
}

/* Moves the bits of `word` under the mask down together, as x86's PEXT does. */
static inline uint64_t lurch_bits_gather(uint64_t word, uint64_t mask) {
    uint64_t bits = 0;
#if defined(__x86_64__)
    if (__builtin_expect(lurch_has_pdep, 1)) {
        __asm__ volatile("pext %2, %1, %0" : "=r"(bits) : "r"(word), "r"(mask));
        return bits;
    }
#endif
    for (word &= mask; word; word &= word - 1)
        bits |= UINT64_C(1) << __builtin_popcountll(mask & (word ^ (word - 1)) >> 1);
    return bits;
}

static inline bool lurch_spans_are_constant(const Packing *packing, const Word *state) {
    EACH (span, packing->constant)
        if (memcmp(state + span->first, packing->base + span->first,
                   (span->end - span->first) * sizeof(Word)) != 0)
            return false;
    return true;
}

/* Writes the words of the key that hold bits, and may zero one more. False if a field shows that
 * the state is a misfit. */
static inline bool lurch_fields_pack(const Packing *packing, const Word *state,
                                     uint64_t *restrict key) {
    uint64_t strays = 0, gathered = 0;
    const Field *field = packing->fields.items;
    for (int left = packing->fields.count; left > 0; left--, field++) {
        uint64_t difference = state[field->word] ^ field->base;
        strays |= difference & field->fixed;
        gathered = (field->shift ? gathered : 0) | lurch_bits_gather(difference, field->mask)
                                                       << field->shift;
        key[field->key_word] = gathered;
    }
    return !strays;
}

/* The same, and false for any misfit. */
static inline bool lurch_pack(const Packing *packing, const Word *state, uint64_t *restrict key) {
    return lurch_fields_pack(packing, state, key) && lurch_spans_are_constant(packing, state);
}

/* The same for a key of one or two `words`. One can be gathered in a register. */
LURCH_INLINE bool lurch_pack_short(const Packing *packing, const Word *state,
                                   uint64_t *restrict key, int words) {
    uint64_t strays = 0, gathered = 0;
    if (words > 1)
        return lurch_pack(packing, state, key);
    const Field *field = packing->fields.items;
    for (int left = packing->fields.count; left > 0; left--, field++) {
        uint64_t difference = state[field->word] ^ field->base;
        strays |= difference & field->fixed;
        gathered |= lurch_bits_gather(difference, field->mask) << field->shift;
    }
    *key = gathered;
    return !strays && lurch_spans_are_constant(packing, state);
}

/* Sets the bits that vary. The others must be as in the base already. */
void lurch_unpack(const Packing *packing, const uint64_t *key, Word *state);

#endif
