/* A *batch* is a number of paths that share the lanes, each taking a free lane as another path
 * ends. It advances in ticks: one either *refills* the free lanes with new paths, or sweeps once
 * through the moves. A batch is a function of its plan, so a lane that finds something is written
 * down by running the batch again. */
#ifndef RUNTIME_BATCH_H
#define RUNTIME_BATCH_H

#include "findings/chart.h"
#include "lanes/turns.h"

typedef struct {
    uint64_t seed, paths, depth;
    bool exact;           /* no path passes the depth; otherwise it may finish its sweep */
    bool skips_busy_ends; /* Batch.ended leaves out the paths that were still changing */
} BatchPlan;

/* Some paths of a batch: for each refill in turn, the lanes in which it starts one of them. */
typedef LIST(LurchPlane) PathSet;

/* Writes down the paths that are wanted. Each stays in `paths` until its lane is refilled. */
struct LurchRecorder {
    PathSet wanted;
    LurchPlane lanes; /* that are on such a path */
    Path paths[LURCH_LANES];
};

typedef struct {
    LurchPlane ended;     /* at the last tick, and not by a fault */
    LurchPlane still;     /* nothing visible changed between the last two snapshots */
    LurchPlane young;     /* their paths started after the last snapshot */
    LurchPlane uncounted; /* their latest paths are not in `steps` yet */
    LurchBatch *core;
    const LurchModel *model;
    BatchPlan plan;
    LurchPlane *step_count; /* a path's steps so far minus the depth, so it ends on reaching 0 */
    int step_count_width;
    Dealer dealer;
    PathSet started;
    uint64_t refill_work; /* of the last refill */
    uint64_t idle_work;   /* of the sweeps since then, times the lanes that were free in each */
    Numbers initially[2]; /* the planes of variables in which a new path has a 0, and a 1 */
    Numbers visible;      /* the planes of the states and the data */
    LurchPlane *snapshot; /* of those */
    uint64_t ticks, paths, steps; /* paths that have started, and their steps */
} Batch;

void lurch_batch_init(Batch *batch, const LurchModel *model);
/* `recorder` may be NULL. Keeping one spoils the coverage. */
void lurch_batch_begin(Batch *batch, BatchPlan plan, struct LurchRecorder *recorder);
/* Refills the free lanes, or else sweeps until a refill is due, Batch.ticks is `last_tick`, or a
 * lane is in Batch.ended or in LURCH_PLANE_FAULTED, _UNSETTLED or _OUTGROWN. Those, and the planes
 * of faults, then tell of the last tick alone. False if every path had ended. */
bool lurch_batch_run(Batch *batch, uint64_t last_tick);
/* Ends any paths where they are, and completes the counts of steps and transitions. */
void lurch_batch_end(Batch *batch);
/* Adds to the set the lane's latest path. */
void lurch_batch_mark(const Batch *batch, int lane, PathSet *set);
/* The lane as a whole scalar state. */
void lurch_batch_extract(const Batch *batch, int lane, LurchState *state);

#endif
