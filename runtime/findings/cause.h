/* What went wrong, apart from the path that shows it. There is one finding for each cause. */
#ifndef RUNTIME_CAUSE_H
#define RUNTIME_CAUSE_H

#include "findings/chart.h"

typedef struct {
    LurchRule rule;
    int subject; /* a fault, claim, state or transition, as the rule implies; else -1 */
    /* A hash of those active in a deadlock, a full queue's machine plus 1, or a hash of what the
     * user's C did wrong. */
    uint64_t states;
    int ignore;   /* the setting that accepts it, or -1 */
    bool guessed; /* it needs a guess; this alone does not make it another cause */
} Cause;

static inline bool lurch_cause_same(Cause a, Cause b) {
    bool same_subject = a.subject == b.subject || (a.rule == LURCH_LIVELOCK && a.states) ||
                        a.rule == LURCH_HOST_FAULT;
    return a.rule == b.rule && same_subject && a.states == b.states && a.ignore == b.ignore;
}

static inline bool lurch_cause_is_deadlock(Cause cause) {
    return cause.rule == LURCH_DEADLOCK || cause.rule == LURCH_SINK;
}

/* A path that meets a `reachable` claim is no finding, but is found, tried and shrunk like one. */
#define RULE_WITNESS ((LurchRule)(LURCH_CUT + 1))

static inline Cause lurch_cause_of_witness(int claim) {
    return (Cause){RULE_WITNESS, claim, .ignore = -1};
}

/* The claim that it breaks or is a witness to, or -1. */
int lurch_cause_claim(const LurchModel *model, Cause cause);
/* Whether the faults of the runner's last step leave its state whole, as a broken invariant does.
 */
bool lurch_step_was_sound(const Runner *runner);

/* As LurchModel.ignoring. */
int lurch_ignore_find(const LurchModel *model, LurchRule rule, int own, const LurchState *state,
                      const char *event);

/* `state` is where the step ended. It bears only on `ignore` and on a host-fault, and may be NULL.
 */
Cause lurch_cause_of_fault(const LurchModel *model, int fault, const LurchState *state);
/* Also lists the active states. */
Cause lurch_cause_of_deadlock(const LurchModel *model, const LurchState *state, Numbers *active);
/* For what lurch_stuck has just found in the state. For a deadlock it lists the active states. */
Cause lurch_cause_of_stuck(const Lookahead *ahead, int stuck, const LurchState *state,
                           Numbers *active);

#endif
