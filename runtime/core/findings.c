#include "core/findings.h"

enum { START_EFFORT = 20000 };

void lurch_findings_init(Findings *findings, const LurchModel *model) {
    *findings = (Findings){.model = model, .named = NEW(uint8_t, model->states.count)};
    Trial *trial = &findings->trial;
    Runner *runner = &trial->runner;
    lurch_trial_init(trial, model);
    lurch_runner_script(runner, (Path){0}, 0);
    lurch_runner_step(runner, START);
    /* Each machine of a system starts in a step of its own. */
    EACH (take, runner->takes)
        if (runner->ok && runner->takes.count > 1 && lurch_enabled(model, runner->state, *take))
            lurch_runner_step(runner, *take);
    findings->idle_start = runner->ok &&
                           lurch_deadlocked(&trial->stuck, runner->state, START_EFFORT) &&
                           trial->stuck.fires;
}

static Finding *find(const Findings *findings, Cause cause) {
    EACH (finding, findings->all)
        if (lurch_cause_same(finding->cause, cause))
            return finding;
    return NULL;
}

static unsigned kind_bit(Cause cause, bool guessed) {
    return 1U << (2 * (cause.rule == LURCH_SINK) + guessed);
}

void lurch_findings_name(Findings *findings, Cause cause, const LurchState *state) {
    for (int i = 0; i < findings->model->states.count; i++)
        if (lurch_active(findings->model, state, i))
            findings->named[i] |= kind_bit(cause, cause.guessed) | kind_bit(cause, true);
}

bool lurch_findings_all_named(const Findings *findings, Cause cause, const LurchState *state) {
    bool any = false;
    for (int i = 0; i < findings->model->states.count; i++)
        if (lurch_active(findings->model, state, i) &&
            !(any = findings->named[i] & kind_bit(cause, cause.guessed)))
            return false;
    return any;
}

bool lurch_findings_want(const Findings *findings, Cause cause, const LurchState *state) {
    if (cause.rule == LURCH_CUT)
        return false;
    EACH (finding, findings->all)
        if (cause.ignore >= 0 ? finding->cause.ignore == cause.ignore
                              : lurch_cause_same(finding->cause, cause) &&
                                    finding->cause.guessed <= cause.guessed)
            return false;
    return !lurch_cause_is_deadlock(cause) || cause.ignore >= 0 ||
           !lurch_findings_all_named(findings, cause, state);
}

void lurch_findings_add(Findings *findings, Cause cause, Path path, bool shortest) {
    Finding fresh = {cause, .traced = true, .shortest = shortest};
    fresh.cost = (uint64_t)cause.guessed << 63 | lurch_path_cost(findings->model, path);
    Finding *known = find(findings, cause);
    if (known && known->cost + !known->shortest <= fresh.cost + !shortest)
        return;
    lurch_path_append(&fresh.path, path, 0, path.count);
    if (known) {
        lurch_release(known->path.items);
        *known = fresh;
    } else {
        PUSH(findings->all, fresh);
    }
}

bool lurch_findings_offer(Findings *findings, Cause cause, Path path, bool shortest) {
    const Runner *runner = &findings->trial.runner;
    if (!lurch_trial_shows(&findings->trial, path, &cause))
        return false;
    if (lurch_findings_want(findings, cause, runner->state))
        lurch_findings_add(findings, cause, runner->tape.made, shortest);
    if (lurch_cause_is_deadlock(cause) && cause.ignore < 0)
        lurch_findings_name(findings, cause, runner->state);
    return true;
}

const char *lurch_findings_excuse(const Findings *findings, Cause cause) {
    if (cause.rule < LURCH_DEADLOCK || cause.rule >= LURCH_SINK)
        return NULL;
    if (cause.guessed)
        return "it needs a guess";
    if (findings->model->doubtful)
        return "the chart has control flow that was skipped, or is part of another";
    bool idle = cause.rule == LURCH_DEADLOCK && findings->idle_start;
    return idle ? "the chart starts like this, and transitions still fire" : NULL;
}

bool lurch_findings_is_error(const Findings *findings, Cause cause) {
    return cause.rule < LURCH_SINK && cause.ignore < 0 && !lurch_findings_excuse(findings, cause);
}

bool lurch_findings_any_error(const Findings *findings) {
    EACH (finding, findings->all)
        if (lurch_findings_is_error(findings, finding->cause))
            return true;
    return false;
}
