/* Ways to the goals that lie too far off for nearest.h. Each function that finds one leaves `run`
 * at its end, which is calm. */
#ifndef RUNTIME_FAR_H
#define RUNTIME_FAR_H

#include "cover/goals.h"

typedef LIST(Path) Paths;

/* By random walks, from the start or from some point of one of the `known` paths. */
bool lurch_far_walk(Run *run, Paths known, uint64_t *seed, uint64_t effort);
/* Follows the path from the start, and then cuts steps out of it while it still gains something. */
bool lurch_far_shorten(Run *run, Path path);

typedef struct {
    uint64_t bytes, jobs, effort;
    /* Hears of a path whose last step meets a wanted goal. It may have any caveat. */
    void (*found)(void *context, Path path);
    void *context;
} Exhaustion;

/* Visits the states as a proof does. It can see every goal but a telling. Returns whether it saw
 * all the states. */
bool lurch_far_exhaust(Goals *goals, Exhaustion exhaustion);

#endif
