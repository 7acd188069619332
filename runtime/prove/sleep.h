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

/* Of the `moves`, which are a bit for each from `first` on, those that sleep after `last`. The
 * seed picks one to stay awake, since the screen needs successors by all the machines. */
static inline uint64_t lurch_sleepers(const LurchFootprint *footprints, int last, int first,
                                      uint64_t moves, uint64_t seed) {
    uint64_t sleepers = 0;
    if (last <= first)
        return 0;
    LurchFootprint taken = footprints[last];
    uint32_t earlier = MIN(last - first, 64);
    for (moves &= UINT64_MAX >> (64 - earlier); moves; moves &= moves - 1) {
        const LurchFootprint *own = &footprints[first + __builtin_ctzll(moves)];
        bool commutes = !((own->writes & taken.touches) | (own->touches & taken.writes));
        sleepers |= moves & -moves & -(uint64_t)commutes;
    }
    uint64_t later = sleepers & UINT64_MAX << lurch_below(lurch_mix(seed), earlier);
    return later ? sleepers ^ (later & -later) : sleepers & (sleepers - 1);
}

#endif
