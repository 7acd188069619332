/* One thread's paths. Each depends only on the plan and on its number. */
#ifndef RUNTIME_WALKER_H
#define RUNTIME_WALKER_H

#include "core/findings.h"
#include "walk/guide.h"
#include "walk/harvest.h"

/* What is fixed for one round. */
typedef struct {
    uint64_t seed, depth;
    bool guided;          /* some paths are not uniform */
    bool deepen;          /* some go past `depth` */
    uint64_t probe_depth; /* if set, every path is this long, and half are guided */
    double deadline;
    const Findings *known;
    uint64_t batch_paths; /* if set, each number stands for a batch of this many, in lanes */
} Plan;

/* Takes one leg of a path, by the LURCH loop. */
typedef struct {
    LurchWalk walk; /* first, as the loop hands it back */
    Runner runner;
    Leg leg;
    uint64_t steps; /* so far in the leg */
    int last_move;
} Strider;

typedef struct {
    Strider strider; /* first, likewise */
    Strider scribe;  /* takes a path again, to write it down */
    Stuck stuck;
    Monitor monitor;
    Guide guide;
    struct Scout *scout; /* made for the first batch */
    const Plan *plan;
    uint64_t number;
    uint32_t owner;
    int new_warnings, new_errors; /* that this leg has gone on from */
    bool exploring;
    Harvest harvest; /* its coverage is that of strider.runner */
} Walker;

/* For the test for a deadlock in the last state of each path. */
enum { LAST_STATE_EFFORT = 2000 };

Walker *lurch_walker_new(const LurchModel *model);
/* A walker must be given rising numbers within a round. */
void lurch_walker_walk(Walker *walker, const Plan *plan, uint64_t number);

/* For either engine: whether the path in hand is worth writing down for this cause, and then that
 * path, which the walker keeps. A deadlock must be the last that walker->stuck found. */
bool lurch_walker_wants(const Walker *walker, Cause cause);
void lurch_walker_sight(Walker *walker, Cause cause, Path path);

#endif
