/* Runs the two charts of `lurch diff` in lockstep, and compares what each step shows. */
#ifndef RUNTIME_LOCKSTEP_H
#define RUNTIME_LOCKSTEP_H

#include "lurch_pair.h"
#include "support/support.h"

#define EACH_SIDE(side) for (int side = 0; side < 2; side++)

/* What happens to both charts: the start, one of LurchPair.inputs, or a wait. */
enum { JOINT_WAIT = START - 1 };
typedef struct {
    int input;
    int64_t wait;
} JointMove;
typedef LIST(JointMove) JointMoves;

typedef struct {
    int question;
    int64_t count, value;
    bool asked[2];
} Answer;
typedef LIST(Answer) Answers;

typedef struct {
    JointMove move;
    Answers answers;
} JointStep;
typedef LIST(JointStep) JointPath;

/* An error is a broken range or a queue overflow. A bound is a limit of lurch's own. */
typedef enum { ENDED_CALM, ENDED_IN_LIVELOCK, ENDED_IN_ERROR, ENDED_AT_BOUND } Ending;

typedef struct {
    Runner runner; /* first, as its chooser is handed that; its notes and picks are one step's */
    struct Lockstep *lockstep;
    const LurchSide *about;
    LurchState *from, *checkpoint;
    Ending ending;
    int error;       /* among the model's faults, if it ended in one */
    bool drew;       /* the step asked a question that repeats */
    Numbers outputs; /* of the step, as places among the notes */
    Numbers guesses; /* the telling of each question's first use in the step */
    /* What the steps so far have left out. */
    bool *cut_by; /* for each of the model's faults, and then for a step with no end */
    const LurchMeaning *unknown; /* an output with a value that lurch does not know, or NULL */
} Side;

typedef enum {
    STEP_ALIKE,      /* and the run goes on */
    STEP_CUT,        /* alike as far as the models could follow it */
    STEP_IMPOSSIBLE, /* the charts remember different answers to one question */
    STEP_OTHER_OUTPUT,
    STEP_OTHER_LIVELOCK,
    STEP_OTHER_ERROR,
    STEP_OTHER_FINISH,
    STEP_OTHER_STATE
} Outcome;

typedef struct Lockstep {
    const LurchPair *pair;
    Side sides[2];
    JointMove move;
    /* A step takes its answers from here. One that is missing is added: at random if `random` is
     * set, and otherwise as 0. */
    Answers answers;
    uint64_t *random;
    int subject; /* of a difference: its place among the outputs, or in LurchPair.states */
    uint64_t steps, questions; /* so far; a question is counted once in each step that asks it */
    bool was_busy;             /* after some move, an event was queued or a timer was due */
    bool chose_order;          /* several invoked charts had events to take at once */
} Lockstep;

static inline bool lurch_differs(Outcome outcome) {
    return outcome >= STEP_OTHER_OUTPUT;
}

Lockstep *lurch_lockstep_new(const LurchPair *pair);
/* The moves from the sides' `from` states. Of the waits, the one to the next deadline is first. */
void lurch_lockstep_moves(const Lockstep *lockstep, bool with_short_waits, JointMoves *moves);
/* Takes the move from the sides' `from` states, and leaves their runners after it. */
Outcome lurch_lockstep_take(Lockstep *lockstep, JointMove move);
/* Makes the states after the last step those that the next begins from. */
void lurch_lockstep_advance(Lockstep *lockstep);
/* Changes the answers to the next way in which the last move can go. False if there is none. */
bool lurch_lockstep_next_answers(Lockstep *lockstep);
/* The last step, with a copy of the answers that it used. */
JointStep lurch_lockstep_record(const Lockstep *lockstep);
/* Takes a recorded step, with 0 for any answer that it lacks. */
Outcome lurch_lockstep_repeat(Lockstep *lockstep, const JointStep *step);

/* The time to the first deadline of either `from` state, or -1. */
int64_t lurch_lockstep_deadline(const Lockstep *lockstep);
/* The work so far. Budgets count this, so that no result depends on a clock. */
uint64_t lurch_lockstep_effort(const Lockstep *lockstep);

#endif
