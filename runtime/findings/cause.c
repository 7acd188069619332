#include "findings/cause.h"

#include "lurch_host_model.h"

int lurch_ignore_find(const LurchModel *model, LurchRule rule, int own, const LurchState *state,
                      const char *event) {
    return model->ignoring ? model->ignoring(rule, own, state, event) : -1;
}

Cause lurch_cause_of_fault(const LurchModel *model, int fault, const LurchState *state) {
    LurchFault about = {LURCH_LIVELOCK, .state = -1};
    if (fault < model->faults.count)
        about = model->faults.items[fault];
    else if (fault > model->faults.count)
        about.state = model->transitions.items[fault - model->faults.count - 1].source;
    /* Which event is the one too many is chance, so a chart's full queues are one cause. */
    bool fills = about.rule == LURCH_LIVELOCK && fault < model->faults.count && about.state >= 0;
    uint64_t states = fills ? model->states.items[about.state].machine + 1 : 0;
    if (about.rule == LURCH_HOST_FAULT && state)
        states = LURCH_HOST_NOTES(model, state)->failure->cause;
    return (Cause){about.rule, fault, states,
                   .ignore = lurch_ignore_find(model, about.rule, about.state, state, about.event)};
}

int lurch_cause_claim(const LurchModel *model, Cause cause) {
    if (cause.rule == RULE_WITNESS)
        return cause.subject;
    return cause.rule < LURCH_DEADLOCK ? model->faults.items[cause.subject].breaks - 1 : -1;
}

bool lurch_step_was_sound(const Runner *runner) {
    bool sound = true;
    EACH (fault, runner->faults) {
        LurchRule rule = lurch_cause_of_fault(runner->model, *fault, NULL).rule;
        sound &= rule == LURCH_INVARIANT || !lurch_rule_ends_path(rule);
    }
    return sound;
}

Cause lurch_cause_of_deadlock(const LurchModel *model, const LurchState *state, Numbers *active) {
    Cause cause = {LURCH_SINK, -1, .ignore = -1};
    lurch_active_states(model, state, active);
    EACH (chart_state, *active) {
        cause.states = lurch_mix(cause.states + *chart_state);
        if (model->states.items[*chart_state].has_way_out)
            cause.rule = LURCH_DEADLOCK;
    }
    cause.ignore = lurch_ignore_find(model, cause.rule, -1, state, NULL);
    return cause;
}

Cause lurch_cause_of_stuck(const Lookahead *ahead, int stuck, const LurchState *state,
                           Numbers *active) {
    const LurchModel *model = ahead->runner.model;
    Cause cause = stuck == STUCK_DEADLOCK ? lurch_cause_of_deadlock(model, state, active)
                                          : lurch_cause_of_fault(model, stuck, NULL);
    cause.guessed = ahead->runner.guessed;
    return cause;
}
