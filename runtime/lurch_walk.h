/* One random walk: what the loop in lurch_loop.h is given, and how it picks a move. */
#ifndef LURCH_WALK_H
#define LURCH_WALK_H

#include "lurch.h"

typedef enum {
    LURCH_WALK_SPENT,   /* it took every step that it was allowed */
    LURCH_WALK_STOPPED, /* no move is enabled */
    LURCH_WALK_FAULTED, /* a fault ended it */
    LURCH_WALK_HALTED   /* the pilot ended it */
} LurchWalkEnd;

struct LurchWalk {
    LurchState *state;         /* where it starts, and afterwards where it ended */
    uint64_t depth;            /* the most steps */
    uint64_t transition_limit; /* on LurchRun.transitions, as one step can fire thousands */
    uint64_t sample_limit;     /* a state is sampled if its mixed hash is below this */
    /* If set, it sees each state and the move picked there, and returns the move to take, or -1 to
     * halt. The cycle check, guidance and the recording of a trace all work through it. */
    int (*pilot)(LurchWalk *walk, int move);

    uint64_t steps;
    LurchWalkEnd end;
};

/* Counts a sampled state towards the clumping estimate. It may lower walk->sample_limit. */
void lurch_walk_sample(LurchWalk *walk, uint64_t mixed_hash);

#define LURCH_INLINE static inline __attribute__((always_inline))

LURCH_INLINE uint64_t lurch_fold(uint64_t a, uint64_t b) {
    __extension__ unsigned __int128 wide = (unsigned __int128)a * b;
    return (uint64_t)(wide >> 64) ^ (uint64_t)wide;
}

LURCH_INLINE uint64_t lurch_mix(uint64_t value) {
    return lurch_fold(value ^ 0x2d358dccaa6c78a5, value ^ 0x8bb84b93962eacc9);
}

LURCH_INLINE uint64_t lurch_random(uint64_t *seed) {
    return lurch_mix(*seed += 0x9e3779b97f4a7c15);
}

/* Scales a random word to 0..count-1. */
LURCH_INLINE uint32_t lurch_below(uint64_t random, uint32_t count) {
    return (uint32_t)(((random >> 32) * count) >> 32);
}

#define LURCH_BYTES(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Byte k of the result counts the set bits in bytes 0 to k. */
LURCH_INLINE uint64_t lurch_running_counts(uint64_t word) {
    word -= (word >> 1) & LURCH_BYTES(0x55);
    word = (word & LURCH_BYTES(0x33)) + ((word >> 2) & LURCH_BYTES(0x33));
    return ((word + (word >> 4)) & LURCH_BYTES(0x0f)) * LURCH_BYTES(1);
}

LURCH_INLINE uint32_t lurch_count_bits(uint64_t word) {
#if defined(__POPCNT__) || defined(__aarch64__)
    return (uint32_t)__builtin_popcountll(word);
#else
    return (uint32_t)(lurch_running_counts(word) >> 56);
#endif
}

/* The first of eight running counts that exceeds `rank`. */
LURCH_INLINE uint32_t lurch_first_above(uint64_t counts, uint32_t rank) {
    return (uint32_t)__builtin_ctzll((counts + LURCH_BYTES(0x7f - rank)) & LURCH_BYTES(0x80)) / 8;
}

/* Whether this processor has a PDEP instruction, and not the slow one of older AMD cores. */
extern bool lurch_has_pdep;

/* The place of the set bit that has `rank` set bits below it. */
LURCH_INLINE uint32_t lurch_nth_bit(uint64_t word, uint32_t rank) {
#if defined(__x86_64__)
    if (__builtin_expect(lurch_has_pdep, 1)) {
        __asm__ volatile("pdep %0, %1, %0" : "+r"(word) : "r"(UINT64_C(1) << rank));
        return (uint32_t)__builtin_ctzll(word);
    }
#endif
    uint64_t counts = lurch_running_counts(word);
    uint32_t shift = 8 * lurch_first_above(counts, rank);
    uint64_t spread = LURCH_BYTES((word >> shift) & 0xff) & 0x8040201008040201;
    uint64_t bits = ((spread + LURCH_BYTES(0x7f)) >> 7) & LURCH_BYTES(1);
    return shift + lurch_first_above(LURCH_BYTES(bits), rank - (((counts << 8) >> shift) & 0xff));
}

/* A set bit, each as likely as any other, or -1 if there is none. No branch depends on which. */
LURCH_INLINE int lurch_pick(const uint64_t *set, int words, uint64_t random) {
    uint32_t total = 0;
    for (int i = 0; i < words; i++)
        total += lurch_count_bits(set[i]);
    if (total == 0)
        return -1;
    uint32_t rank = lurch_below(random, total), word = 0, before = 0, sum = 0;
    for (int i = 0; i < words - 1; i++) {
        uint32_t count = lurch_count_bits(set[i]);
        sum += count;
        uint32_t passed = sum <= rank;
        word += passed;
        before += count & -passed;
    }
    return (int)(64 * word + lurch_nth_bit(set[word], rank - before));
}

#endif
