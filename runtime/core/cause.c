#include "core/cause.h"

const char *lurch_rule_name(LurchRule rule) {
    /* A cut is never a finding, so its place is free for a warning that cannot be ignored. */
    static const char *const names[] = {LURCH_RULE_NAMES, [LURCH_CUT] = "unused-ignore"};
    return names[rule];
}

int lurch_ignore_find(const LurchModel *model, LurchRule rule, int own, const LurchState *state,
                      const char *event) {
    EACH (ignore, model->ignores) {
        if (strcmp(ignore->rule, lurch_rule_name(rule)) != 0 ||
            (ignore->event && (!event || strcmp(ignore->event, event) != 0)))
            continue;
        for (const int *named = ignore->states; named && *named >= 0; named++)
            if (lurch_within(model, own, *named) || (state && lurch_active(model, state, *named)))
                return (int)(ignore - model->ignores.items);
    }
    return -1;
}

Cause lurch_cause_of_fault(const LurchModel *model, int fault, const LurchState *state) {
    LurchRule rule = lurch_fault_rule(model, fault);
    LurchFault about = {.state = -1};
    if (fault < model->faults.count)
        about = model->faults.items[fault];
    else if (fault > model->faults.count)
        about.state = model->transitions.items[fault - model->faults.count - 1].source;
    /* Which event is the one too many is chance, so a chart's full queues are one cause. */
    bool fills = rule == LURCH_LIVELOCK && fault < model->faults.count && about.state >= 0;
    return (Cause){rule, fault, fills ? model->states.items[about.state].machine + 1 : 0,
                   .ignore = lurch_ignore_find(model, rule, about.state, state, about.event)};
}

Cause lurch_cause_of_claim(const LurchModel *model, int claim, const LurchState *state) {
    bool progress = model->claims.items[claim].kind == LURCH_CLAIM_PROGRESS;
    LurchRule rule = progress ? LURCH_NO_PROGRESS : LURCH_LEADS_TO;
    return (Cause){rule, claim, .ignore = lurch_ignore_find(model, rule, -1, state, NULL)};
}

Cause lurch_cause_of_deadlock(const LurchModel *model, const LurchState *state, Numbers *active) {
    Cause cause = {LURCH_SINK, -1, .ignore = -1};
    lurch_active_states(model, state, active);
    EACH (chart_state, *active) {
        cause.states = lurch_mix(cause.states + *chart_state);
        EACH (number, model->index->exits[*chart_state]) {
            const LurchTransition *transition = &model->transitions.items[*number];
            if (*transition->target && !transition->handles_errors)
                cause.rule = LURCH_DEADLOCK;
        }
    }
    cause.ignore = lurch_ignore_find(model, cause.rule, -1, state, NULL);
    return cause;
}
