/* Random steps at full speed. The core's loop calls the model through pointers, and looks at the
 * enabled moves one by one. Where no check needs to see each state, it hands a run of steps to the
 * loop below, which picks the same moves from the same seed but without branches, and which the
 * compiler builds with the model's own step inside it.
 *
 * A generated checker includes this file after it has defined:
 *
 *     State         a struct that starts with `LurchState head` and has `enabled[MODEL_WORDS]`,
 *                   unless MODEL_ENABLED(state) gives that
 *     MODEL_WORDS   at least 1
 *     MODEL_LOOPS   whether a step can count laps
 *     model_step    as LurchModel.step, on a State
 */
#ifndef LURCH_STRIDE_H
#define LURCH_STRIDE_H

#include "lurch_library.h"

#ifndef MODEL_ENABLED
#define MODEL_ENABLED(state) (state)->enabled
#endif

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

static void model_stride(LurchRun *run, LurchStride *stride) {
    State *state = (State *)stride->state;
    uint64_t left = stride->steps;
    stride->faulted = false;
    while (left > 0 && run->transitions < stride->transition_limit &&
           (!MODEL_LOOPS || (run->earlier_laps = run->laps) < stride->lap_limit)) {
        int move = lurch_pick(MODEL_ENABLED(state), MODEL_WORDS, lurch_random(&run->random));
        if (move < 0)
            break;
        if (__builtin_expect(stride->steer != NULL, 0))
            stride->last_move = move = stride->steer(stride, move);
        left--;
        if (!model_step(run, state, move)) {
            stride->faulted = true;
            break;
        }
        uint64_t hash = lurch_mix(state->head.hash);
        if (__builtin_expect(hash < stride->sample_limit, 0))
            lurch_stride_sample(stride, hash);
    }
    stride->steps -= left;
}

#endif
