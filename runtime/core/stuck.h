/* The two ways for a stable state to be stuck: a deadlock, and sending to itself for ever. */
#ifndef RUNTIME_STUCK_H
#define RUNTIME_STUCK_H

#include "core/cause.h"
#include "core/store.h"

/* The most effort that draining the queues may take before it counts as endless. */
enum { DRAIN_EFFORT = 200000 };
/* For a test for a deadlock that is made only once, and should agree with a proof. */
enum { THOROUGH_EFFORT = 1 << 23 };

typedef struct {
    Runner runner; /* after a test, `guessed` and `lap` are about it */
    LurchState *from;
    Store seen;
    uint8_t *senders; /* for each machine */
    Numbers active;   /* the states of the last deadlock */
    bool fires;       /* transitions still fire in it */
} Stuck;

void lurch_stuck_init(Stuck *stuck, const LurchModel *model);

/* Whether the system has finished, or an `end` setting holds. */
bool lurch_may_rest(const LurchModel *model, const LurchState *state);
/* False too if that is not clear after `effort`, or after a few steps for each move if that is
 * more. */
bool lurch_deadlocked(Stuck *stuck, const LurchState *state, uint64_t effort);

/* What moves next when nothing comes from outside and no time passes, or -1. The machines take
 * turns, so it depends on the last move, which is -1 at first. */
int lurch_drain_move(const Runner *runner, int last);
/* The livelock fault if a machine keeps itself busy for ever from here, or else -1. */
int lurch_sends_for_ever(Stuck *stuck, const LurchState *state);

/* Tests for both, and gives the cause if the state is stuck. */
bool lurch_stuck_test(Stuck *stuck, const LurchState *state, uint64_t effort, Cause *cause);

#endif
