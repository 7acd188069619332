/* The thread pool of one rank. A round is a range of path numbers. Part of it is passed to the
 * ranks below, and the threads take the rest in chunks. Its results do not depend on who walked
 * what. */
#ifndef RUNTIME_POOL_H
#define RUNTIME_POOL_H

#include "parallel/ranks.h"

typedef struct {
    uint64_t jobs;
    Walker **walkers; /* each is made when it is first needed */
} Pool;

Pool lurch_pool_new(uint64_t jobs);
/* The caller must empty the results before the next round. */
Results *lurch_pool_walk(Pool *pool, Order order);
/* On any rank but 0, walks parts of that one's rounds until it has no more. */
void lurch_pool_assist(const LurchModel *model, uint64_t jobs);

#endif
