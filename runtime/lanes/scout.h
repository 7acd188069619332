/* Runs a thread's batches, and hands whatever their lanes meet to the scalar code. */
#ifndef RUNTIME_SCOUT_H
#define RUNTIME_SCOUT_H

#include "walk/walker.h"

enum { BATCH_PATHS = 1024 };

/* As lurch_walker_walk, for the batch of this number. Its effort is in nanoseconds, roughly. */
void lurch_scout_batch(Walker *walker, const Plan *plan, uint64_t number);

#endif
