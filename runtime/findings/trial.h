/* A *trial* runs one given path on real states, and says what it shows. A walk goes by hashes, a
 * lane by code of its own, and a proof by states without their unobserved data, so each of them
 * only suggests a path. That becomes a finding when a trial confirms it. Shrinking and replay are
 * trials too. */
#ifndef RUNTIME_TRIAL_H
#define RUNTIME_TRIAL_H

#include "findings/cause.h"

typedef struct {
    Cause cause;
    int length; /* of the path so far, in picks */
} Shown;

typedef struct {
    Runner runner; /* first, for its chooser; runner.made is the path as it really ran */
    Path script;   /* each choice takes its first unused value here, or else its usual one */
    int *earliest; /* for each choice, the place in the script of its first unused value */
    Numbers later; /* for each place, that of the same choice's next value, or -1 */
    Monitor monitor;
    Lookahead ahead;
    Numbers active; /* the states of the last deadlock */
    LurchState *lap_state;
    Numbers *lap_words; /* for each obligation, the letters of the lap so far */
    int64_t lap_time;   /* -1 before a lap */
    LIST(Shown) shown;  /* the first sign of each cause */
    bool sound;         /* the state is whole, though it may break an invariant */
    bool stand_in;      /* a move that is not enabled gives way to another of its group */
    bool met_disabled;  /* set at each such move */
    unsigned omits;     /* the tests that are left out, to save time */
} Trial;

enum { TEST_STUCK = 1, TEST_OBLIGATIONS = 2, TEST_RECOVERY = 4 };
/* The tests that cannot show the cause. */
unsigned lurch_tests_needless(const LurchModel *model, Cause cause);

enum { PICK_USED = PICK_LAP - 1 }; /* marks a value of the script that has been taken */
enum { TRIAL_EFFORT = 200000 };    /* the usual `patience`: what the test for a deadlock may take */

void lurch_trial_init(Trial *trial, const LurchModel *model);

/* Makes a script of the path's choices from `first` up to a move or a lap, and returns where they
 * end. */
int lurch_trial_script(Trial *trial, Path path, int first);
/* A step by START begins a new path. */
void lurch_trial_step(Trial *trial, int move);
/* Says that the rest of the path is the lap of a cycle. */
void lurch_trial_lap(Trial *trial);
bool lurch_trial_lap_closed(const Trial *trial);
/* Whether it has closed, and repeating it for ever would be fair and break the obligation. */
bool lurch_trial_lap_breaks(const Trial *trial, int obligation);
/* Tests the last state for a deadlock, endless sending, a closed lap, a stop and no way back. */
void lurch_trial_end(Trial *trial, uint64_t patience);

/* Runs the path, leaving out moves that are not enabled, until it shows the cause. If it does,
 * cause->guessed says whether this path needs a guess. trial->shown is left with only what
 * the last step and the last state show. */
bool lurch_trial_shows(Trial *trial, Path path, Cause *cause, uint64_t patience);
/* The same in parts: the first step, one more move or lap, and all the rest. `next` is the place in
 * the path that the trial has come to, which the first two return. */
int lurch_trial_begin(Trial *trial, Path path);
int lurch_trial_advance(Trial *trial, Path path, int next);
bool lurch_trial_finish(Trial *trial, Path path, int next, Cause *cause, uint64_t patience);

/* What makes one path shorter than another: outside events first, and then steps. */
static inline uint64_t lurch_move_cost(const LurchModel *model, int move) {
    return move == START ? 0 : ((uint64_t)model->moves.items[move].outside << 32) + 1;
}

#endif
