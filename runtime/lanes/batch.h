/* A *batch* is a number of paths that share the lanes, each taking a free lane as another path
 * ends. It advances in ticks: one either starts paths in the free lanes, or sweeps once through the
 * moves. A batch is a function of its plan, so a lane that finds something is written down by
 * running the batch again. */
#ifndef RUNTIME_BATCH_H
#define RUNTIME_BATCH_H

#include "findings/chart.h"
#include "lanes/planes.h"

typedef struct {
    uint64_t seed, paths, depth;
    bool exact;           /* no path passes the depth; otherwise it may finish its sweep */
    bool skips_busy_ends; /* Batch.ended leaves out the paths that were still changing */
} BatchPlan;

/* Writes down the path that each of some lanes is on. */
struct LurchRecorder {
    LurchPlane lanes;
    Path paths[LURCH_LANES];
};

typedef struct {
    LurchPlane ended;         /* at the last tick, and not by a fault */
    LurchPlane still;         /* nothing visible changed between the last two snapshots */
    LurchPlane uncounted;     /* their latest paths are not in `steps` yet */
    LurchPlane odd_random[2]; /* for every other turn, as one generator would wait on itself */
    LurchBatch *core;
    const LurchModel *model;
    BatchPlan plan;
    LurchPlane *step_count; /* a path's steps so far minus the depth, so it ends on reaching 0 */
    int step_count_width;
    Numbers visible;              /* the planes of the states and the data */
    LurchPlane *snapshot;         /* of those */
    uint64_t ticks, paths, steps; /* paths that have started, and their steps */
} Batch;

void lurch_batch_init(Batch *batch, const LurchModel *model);
/* `recorder` may be NULL. Keeping one spoils the coverage. */
void lurch_batch_begin(Batch *batch, BatchPlan plan, struct LurchRecorder *recorder);
/* Starts paths in the free lanes, or else sweeps until a path ends or meets a fault, or Batch.ticks
 * is `last_tick`. The planes of faults, and LURCH_PLANE_FAULTED, _UNSETTLED and _OUTGROWN, then
 * tell of the last tick alone. False if every path had ended. */
bool lurch_batch_run(Batch *batch, uint64_t last_tick);
/* Ends any paths where they are, and completes the counts of steps and transitions. */
void lurch_batch_end(Batch *batch);
/* The lane as a whole scalar state. */
void lurch_batch_extract(const Batch *batch, int lane, LurchState *state);

#endif
