/* One thread's paths. The core's loop walks and checks each one. A walker decides what kind of path
 * a number stands for, samples the states, and writes down a path that seems to show something new.
 * Each path depends only on the plan and on its number. */
#ifndef RUNTIME_WALKER_H
#define RUNTIME_WALKER_H

#include "findings/findings.h"
#include "walk/guide.h"
#include "walk/results.h"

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

typedef struct {
    Walk walk; /* first, as the core hands it back */
    LurchStride stride;
    Runner scribe; /* takes a path again, to write it down */
    Guide guide;
    struct LaneWorker *lanes; /* made for the first batch */
    const Plan *plan;
    uint64_t number;
    uint32_t owner;  /* of the states that this path samples */
    Segment segment; /* being walked; its steps are those that have been steered */
    bool seeks_novelty;
    int new_warnings, new_errors; /* that this segment has gone on from */
    Numbers active;               /* the states of the last deadlock */
    Path goals; /* the claims that want a witness, each with its flag from before this segment */
    Results results; /* its coverage is that of walk.runner */
} Walker;

Walker *lurch_walker_new(const LurchModel *model);
/* A walker must be given rising numbers within a round. */
void lurch_walker_walk(Walker *walker, const Plan *plan, uint64_t number);

/* For either engine: whether the path in hand is worth writing down for this cause, and then that
 * path, which the walker keeps. For a deadlock, walker->active must list its states. */
bool lurch_walker_wants(const Walker *walker, Cause cause);
void lurch_walker_suspect(Walker *walker, Cause cause, Path path);

#endif
