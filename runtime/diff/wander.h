/* Random runs of the two charts, for where their product is too large to visit. */
#ifndef RUNTIME_DIFF_WANDER_H
#define RUNTIME_DIFF_WANDER_H

#include "diff/product.h"

typedef struct {
    uint64_t seed, paths, depth;
} WanderPlan;

/* Returns the first run that differs, made as short as it easily can be, or else an empty path.
 * `walked` counts the runs that were finished. */
JointPath lurch_wander(Lockstep *lockstep, WanderPlan plan, Budget budget, uint64_t *walked);

#endif
