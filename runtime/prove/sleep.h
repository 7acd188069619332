/* Steps that a breadth-first search can leave out without losing a state, as with Godefroid's sleep
 * sets.
 *
 * The search tries moves in order, so it first reaches each state by the shortest path that comes
 * first in dictionary order. Say that this path ends with move b, and that an earlier move a
 * commutes with b. Then "... b a" leads to the same state as "... a b", which comes first. So a
 * *sleeps* here: it could reach nothing new. States get the same numbers and parents either way.
 *
 * That holds up to the first fault, which may end one of the two paths and not the other. From
 * there on, no move sleeps. */
#ifndef RUNTIME_SLEEP_H
#define RUNTIME_SLEEP_H

#include "lurch_library.h"
#include "support/support.h"

enum { SLEEP_MEMOS = 1 << 10 };

/* Of the 64 moves from `first` on, those that were compared with `last`, and that commute. */
typedef struct {
    int last, first;
    uint64_t compared, commuting;
} SleepMemo;

/* Of the `moves`, which are a bit for each from `first` on, those that sleep after `last`. The
 * seed picks one to stay awake, since the screen needs successors by all the machines. */
static inline uint64_t lurch_sleepers(const LurchFootprint *footprints, SleepMemo *memos, int last,
                                      int first, uint64_t moves, uint64_t seed) {
    if (last <= first)
        return 0;
    uint32_t earlier = MIN(last - first, 64);
    SleepMemo *memo = &memos[(unsigned)(last + first / 64 * 397) % SLEEP_MEMOS];
    if (memo->last != last || memo->first != first)
        *memo = (SleepMemo){last, first, .compared = ~(UINT64_MAX >> (64 - earlier))};
    for (uint64_t fresh; (fresh = moves & ~memo->compared); memo->compared |= fresh & -fresh) {
        LurchFootprint taken = footprints[last], own = footprints[first + __builtin_ctzll(fresh)];
        if (!((own.writes & taken.touches) | (own.touches & taken.writes)))
            memo->commuting |= fresh & -fresh;
    }
    uint64_t sleepers = moves & memo->commuting;
    uint64_t later = sleepers & UINT64_MAX << lurch_below(lurch_mix(seed), earlier);
    later |= sleepers & -(uint64_t)!later;
    return sleepers ^ (later & -later);
}

#endif
