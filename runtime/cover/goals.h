/* What tests should cover, what they should avoid, and the runs that count towards that.
 *
 * A *goal* is a chart state, a transition, a `reachable` claim or a telling, numbered in that
 * order. A state of the model is *calm* if no event is queued and no timer is due. A test starts
 * and ends in such a state, and between two of them it normally takes the moves that a replay
 * would. */
#ifndef RUNTIME_GOALS_H
#define RUNTIME_GOALS_H

#include "findings/trial.h"

/* Reasons to avoid a step. */
enum {
    CAVEAT_COMPETITION = 1, /* transitions competed, which runtimes settle in different ways */
    CAVEAT_FINDING = 2,     /* it met a fault, though not one that ends the path */
    CAVEAT_WAVERING = 4,    /* a guessed condition gave both answers in it */
    CAVEAT_CHOICE = 8,      /* it needs an outcome that no driver can force, such as a random one */
    CAVEAT_RACE = 16,       /* it is not the move that a replay would take */
    CAVEAT_WAIT = 32,       /* it stops short of a deadline, which only multiplies the states */
    EVERY_CAVEAT = 63
};

typedef struct {
    const LurchModel *model;
    int count, first_telling, left;
    bool *wanted;      /* no test covers it yet; `left` counts these */
    bool *seen;        /* some step met it, though perhaps no test can take that step */
    unsigned allowed;  /* the caveats that a step may have for now */
    unsigned met;      /* those that any step has had */
    uint64_t a_second; /* the effort that takes about that long, worked out from the model */
} Goals;

void lurch_goals_init(Goals *goals, const LurchModel *model);
/* Gives up the tellings, but for the outcomes of guards. */
void lurch_goals_narrow(Goals *goals);
bool lurch_goals_any_wanted(const Goals *goals, const int *some, int count);

enum { CALM = START - 1 };

/* What one step did. */
typedef struct {
    unsigned caveats;
    bool opens; /* it is a step of the test, and not part of the drain after one */
    int turn;   /* the move that a replay would take next, or CALM */
} Outcome;

/* Call this before each step of the runner, and the next one after it. */
void lurch_goals_prepare(const Goals *goals, Runner *runner);
/* The step must be all that runner->made holds from `first_pick` on, and `turn` is that of the
 * state before it. Appends the goals that it met to `met`, perhaps more than once. */
Outcome lurch_goals_review(Goals *goals, Runner *runner, int move, int turn, int first_pick,
                           Numbers *met);
/* The caveats that a move has whatever its outcome. */
unsigned lurch_move_caveats(const LurchModel *model, int move, int turn);

/* A run on real states. Its path is trial.runner.made. */
typedef struct {
    Trial trial;
    Goals *goals;
    int turn; /* START before its first step */
    int steps;
    unsigned caveats;
    Numbers met;
} Run;

void lurch_run_init(Run *run, Goals *goals);
void lurch_run_restart(Run *run);
/* Each of these is false if a step ended the path or had a caveat that is not allowed. The run is
 * then of no use until it restarts. */
bool lurch_run_step(Run *run, int move);
/* Follows a path, or the rest of one, and drains the queues. It leaves out moves that are not
 * enabled, and drains before a move that would otherwise be a race that is not allowed. If
 * `until_gain`, it stops at the first calm state after a wanted goal. */
bool lurch_run_follow(Run *run, Path path, bool until_gain);

#endif
