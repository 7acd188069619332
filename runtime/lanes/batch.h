/* A batch: paths that share the lanes, each taking a free one as others end. It is a function of
 * its voyage, so a lane that finds something is written down by running the batch again. */
#ifndef RUNTIME_BATCH_H
#define RUNTIME_BATCH_H

#include "core/runner.h"
#include "lanes/planes.h"

typedef struct {
    uint64_t seed, paths, depth;
    bool exact; /* no path passes the depth; otherwise it may finish its sweep */
} Voyage;

struct LurchDiary {
    int lane;
    Path path;
};

typedef struct {
    LurchPlane ended; /* at the last tick, and not by a fault */
    LurchPlane still; /* nothing that shows has changed of late */
    LurchBatch *core;
    const LurchModel *model;
    Voyage voyage;
    LurchPlane *odometer; /* a path's steps so far, less the depth; it is spent when that is 0 */
    int odometer_width;
    LurchPlane *snapshot;
    uint64_t ticks, paths, steps; /* paths that have started, and the steps of those that ended */
} Batch;

void lurch_batch_init(Batch *batch, const LurchModel *model);
/* `diary` may be NULL. Keeping one spoils the coverage. */
void lurch_batch_begin(Batch *batch, Voyage voyage, struct LurchDiary *diary);
/* Starts paths in free lanes, or else sweeps once. The planes of faults, LURCH_PLANE_FAULTED and
 * LURCH_PLANE_UNSETTLED then tell of this tick alone. False when every path has ended. */
bool lurch_batch_tick(Batch *batch);
/* Ends the paths where they are. */
void lurch_batch_abandon(Batch *batch);
/* The lane as a whole scalar state. */
void lurch_batch_extract(const Batch *batch, int lane, LurchState *state);

#endif
