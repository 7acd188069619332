#include "findings/findings.h"

#include "findings/severity.h"

enum { BUCKETS = 1 << 10 };

static void start_find(Findings *findings) {
    Runner runner;
    lurch_runner_init(&runner, findings->model);
    if (lurch_starts_idle(&runner, &findings->trial.ahead))
        findings->idle_start = lurch_cause_of_deadlock(runner.model, runner.state, &(Numbers){0});
    findings->start_is_known = true;
}

void lurch_findings_init(Findings *findings, const LurchModel *model) {
    *findings = (Findings){
        model, .buckets = NEW(Numbers, BUCKETS), .named = NEW(uint8_t, model->states.count),
        .accepts = NEW(bool, model->ignores.count), .idle_start.rule = LURCH_CUT};
    lurch_trial_init(&findings->trial, model);
    EACH (ignore, model->ignores)
        EACH (fault, model->faults)
            findings->by_step |= !lurch_rule_ends_path(fault->rule) &&
                                 strcmp(ignore->rule, lurch_rule_name(fault->rule)) == 0;
}

static Numbers *bucket_of(const Findings *findings, Cause cause) {
    uint64_t key = cause.states ? cause.states : (uint64_t)cause.subject;
    return &findings->buckets[key % BUCKETS];
}

static Finding *find(const Findings *findings, Cause cause) {
    const Numbers *bucket = bucket_of(findings, cause);
    EACH (place, *bucket) {
        Finding *finding = &findings->all.items[*place];
        if (lurch_cause_same(finding->cause, cause))
            return finding;
    }
    return NULL;
}

static unsigned kind_bit(Cause cause, bool guessed) {
    return 1U << (4 * (cause.ignore >= 0) + 2 * (cause.rule == LURCH_SINK) + guessed);
}

void lurch_deadlock_name(uint8_t *named, Cause cause, Numbers active) {
    EACH (state, active)
        named[*state] |= kind_bit(cause, cause.guessed) | kind_bit(cause, true);
}

bool lurch_deadlock_is_named(const uint8_t *named, Cause cause, Numbers active) {
    EACH (state, active)
        if (!(named[*state] & kind_bit(cause, cause.guessed)))
            return false;
    return active.count > 0;
}

bool lurch_findings_want(const Findings *findings, Cause cause, const Numbers *active) {
    if (cause.rule == LURCH_CUT)
        return false;
    const Finding *known = find(findings, cause);
    if (known && (cause.ignore >= 0 || known->cause.guessed <= cause.guessed))
        return false;
    return !lurch_cause_is_deadlock(cause) ||
           (cause.ignore >= 0 && !findings->accepts[cause.ignore]) ||
           !lurch_deadlock_is_named(findings->named, cause, *active);
}

uint64_t lurch_finding_cost(const LurchModel *model, Cause cause, Path path) {
    uint64_t cost = (uint64_t)cause.guessed << 63;
    EACH (pick, path)
        cost += pick->choice == PICK_MOVE ? lurch_move_cost(model, (int)pick->value) : 0;
    return cost;
}

void lurch_findings_add(Findings *findings, Cause cause, Path path, bool shortest) {
    Finding fresh = {cause, .shortest = shortest, lurch_finding_cost(findings->model, cause, path)};
    Finding *known = find(findings, cause);
    if (known && known->cost + !known->shortest <= fresh.cost + !shortest)
        return;
    lurch_path_append(&fresh.path, path, 0, path.count);
    if (cause.ignore >= 0)
        findings->accepts[cause.ignore] = true;
    findings->runs_away |= cause.rule == LURCH_LIVELOCK;
    findings->by_step |= cause.rule == LURCH_UNHANDLED_ERROR && cause.guessed;
    if (cause.rule == LURCH_DEADLOCK && !findings->start_is_known)
        start_find(findings);
    if (known) {
        lurch_release(known->path.items);
        *known = fresh;
    } else {
        Numbers *bucket = bucket_of(findings, cause);
        PUSH(*bucket, findings->all.count);
        PUSH(findings->all, fresh);
    }
}

bool lurch_findings_offer(Findings *findings, Cause cause, Path path, bool shortest,
                          uint64_t patience) {
    Trial *trial = &findings->trial;
    if (!lurch_trial_shows(trial, path, &cause, patience))
        return false;
    if (lurch_findings_want(findings, cause, &trial->active))
        lurch_findings_add(findings, cause, trial->runner.made, shortest);
    if (lurch_cause_is_deadlock(cause))
        lurch_deadlock_name(findings->named, cause, trial->active);
    return true;
}

const Finding *lurch_findings_about(const Findings *findings, int claim) {
    const Finding *about = NULL;
    EACH (finding, findings->all)
        if (lurch_cause_claim(findings->model, finding->cause) == claim &&
            (!about || about->cause.ignore >= 0))
            about = finding;
    return about;
}

const char *lurch_findings_excuse(const Findings *findings, Cause cause) {
    if (cause.rule == LURCH_UNRECOVERABLE && lurch_leaves_runs_out(findings->model))
        return "an input that was not tried might lead back";
    return lurch_excuse(findings->model, cause.rule, cause.guessed,
                        lurch_cause_same(cause, findings->idle_start));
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
