/* Runs one thread's batches of lanes. Lanes only notice that something may be wrong: a fault, a
 * step that will not settle, or a path that has stopped. The worker takes that lane's state out and
 * puts it to the core's checks, and writes its path down by running the batch again. A path
 * that outgrows its planes is handed to the scalar code in that way too. */
#ifndef RUNTIME_WORKER_H
#define RUNTIME_WORKER_H

#include "walk/walker.h"

enum { BATCH_PATHS = 1024 };

/* As lurch_walker_walk, for the batch of this number. Its effort is in nanoseconds, roughly. */
void lurch_lanes_walk(Walker *walker, const Plan *plan, uint64_t number);

#endif
