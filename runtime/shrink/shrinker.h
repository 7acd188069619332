/* Puts attempts at a shorter path to a trial, and keeps the best. Most attempts fail, so they must
 * be cheap. One starts from a checkpoint in the part that it shares with the best path, and one
 * that has failed before is not run again. */
#ifndef RUNTIME_SHRINKER_H
#define RUNTIME_SHRINKER_H

#include "findings/findings.h"

/* Where a trial of the best path stands after `next` of its picks. */
typedef struct {
    int next;
    bool guessed;
    LurchState *state;
} Checkpoint;

typedef struct {
    Trial *trial;
    Finding *finding;
    const LurchModel *model;
    Path attempt;
    LIST(Checkpoint) checkpoints; /* in the order of the path */
    uint64_t *failures;           /* hashes of attempts; a new one may displace an old one */
    uint64_t overhead, limit;     /* the effort beside that of steps, and the most in all */
} Shrinker;

void lurch_shrinker_init(Shrinker *shrinker, Trial *trial, Finding *finding, uint64_t effort);
void lurch_shrinker_release(Shrinker *shrinker);

/* A count that grows with all the work of shrinking. */
uint64_t lurch_shrinker_effort(const Shrinker *shrinker);
bool lurch_shrinker_has_effort(const Shrinker *shrinker);

/* Keeps shrinker->attempt, as it really ran, if it shows the same cause more cheaply. */
bool lurch_shrinker_try(Shrinker *shrinker);

#endif
