/* Runs one path on real states, and says what it shows. Whatever a walk, a proof, the shrinker or
 * a user's trace suggests becomes a finding only by passing through here. */
#ifndef RUNTIME_TRIAL_H
#define RUNTIME_TRIAL_H

#include "core/cycle.h"

typedef struct {
    Cause cause;
    int length; /* of the path so far, in picks */
} Shown;

typedef struct {
    Runner runner; /* tape.made is the path as it really ran */
    Monitor monitor;
    Stuck stuck;
    uint64_t patience; /* the effort that the test for a deadlock may take */
    LurchState *lap_state;
    int64_t lap_time;  /* -1 before a lap */
    LIST(Shown) shown; /* the first sign of each cause */
    bool sound;        /* the state is whole, though it may break an invariant */
    bool stand_in;     /* a move that is not enabled gives way to another of its party */
} Trial;

void lurch_trial_init(Trial *trial, const LurchModel *model);

/* These take their choices from lurch_runner_script. A step by START begins a new path. */
void lurch_trial_step(Trial *trial, int move);
void lurch_trial_lap(Trial *trial);
bool lurch_trial_lap_closed(const Trial *trial);
/* Tests the last state for a deadlock, endless sending, a closed lap and a stop. */
void lurch_trial_end(Trial *trial);

/* Runs the path, leaving out moves that are not enabled, until it shows the cause. If it does,
 * cause->guessed says whether this path needs a guess. trial->shown is left with only what
 * the last step and the last state show. */
bool lurch_trial_shows(Trial *trial, Path path, Cause *cause);

/* What makes one path shorter than another: outside events first, and then steps. */
static inline uint64_t lurch_move_cost(const LurchModel *model, int move) {
    return move == START ? 0 : ((uint64_t)model->moves.items[move].outside << 32) + 1;
}

#endif
