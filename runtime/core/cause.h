/* What went wrong, apart from the path that shows it. There is one finding for each cause. */
#ifndef RUNTIME_CAUSE_H
#define RUNTIME_CAUSE_H

#include "core/runner.h"

typedef struct {
    LurchRule rule;
    int subject;     /* a fault, claim, state or transition, as the rule implies; else -1 */
    uint64_t states; /* for a deadlock or a sink, a hash of the active states; for a full queue, its
                        machine, from 1 */
    int ignore;      /* the setting that accepts it, or -1 */
    bool guessed;    /* it needs a guess; this alone does not make it another cause */
} Cause;

/* `state` is where the step ended. It bears only on `ignore`, and may be NULL. */
Cause lurch_cause_of_fault(const LurchModel *model, int fault, const LurchState *state);
Cause lurch_cause_of_claim(const LurchModel *model, int claim, const LurchState *state);
/* Also lists the active states. */
Cause lurch_cause_of_deadlock(const LurchModel *model, const LurchState *state, Numbers *active);

static inline bool lurch_cause_same(Cause a, Cause b) {
    bool same_subject = a.subject == b.subject || (a.rule == LURCH_LIVELOCK && a.states);
    return a.rule == b.rule && same_subject && a.states == b.states && a.ignore == b.ignore;
}

static inline bool lurch_cause_is_deadlock(Cause cause) {
    return cause.rule == LURCH_DEADLOCK || cause.rule == LURCH_SINK;
}

const char *lurch_rule_name(LurchRule rule);
/* The first `ignore` that covers the rule in the chart's state `own`, or in one that is active in
 * `state`; or -1. Any of the last three may be absent. */
int lurch_ignore_find(const LurchModel *model, LurchRule rule, int own, const LurchState *state,
                      const char *event);

#endif
