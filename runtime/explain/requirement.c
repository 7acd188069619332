/* The status of each requirement, and the warnings that a requirement gets without a path. */
#include "explain/entry.h"

/* Why the search proves no requirement, or NULL. */
static const char *gap_of(const Search *search) {
    const Judgement *judgement = &search->judgement;
    if (search->options.script)
        return "a replay takes only one run";
    if (search->verdict != VERDICT_COMPLETE)
        return "the search was not complete";
    if (judgement->proof.end != PROOF_COMPLETE || judgement->proof.faulted)
        return "another error hides some runs; mend that first";
    if (judgement->cut)
        return "some paths were cut";
    if (search->model->doubtful)
        return "the chart has control flow that was skipped, or is part of another";
    if (lurch_leaves_runs_out(search->model))
        return "only some values of an input, or some delays, were tried";
    return judgement->proof.tick.misses_states ? "the tick is too coarse" : NULL;
}

static const char *reason_open(const Search *search, int claim) {
    const LurchModel *model = search->model;
    const char *reason = gap_of(search);
    EACH (obligation, model->obligations)
        if (!reason && search->judgement.proof.tick.finer &&
            model->faults.items[obligation->fault].breaks == claim + 1)
            reason = "the tick is too coarse";
    return reason ? reason : model->claims.items[claim].doubt;
}

/* The claims that lurch made about one requirement are for its left side, for its premise, and for
 * each state that it names, which says more. See generator/lower/requirements/vacuity.c. */
static void add_vacuous(Drafts *drafts, const Search *search, int requirement) {
    const LurchModel *model = search->model;
    const LurchRun *coverage = search->judgement.coverage;
    int whole = -1, states = 0;
    for (int i = 0; i < model->claims.count; i++) {
        const LurchClaim *claim = &model->claims.items[i];
        if (claim->keyword || model->faults.items[claim->fault].breaks != requirement + 1 ||
            coverage->reached[i])
            continue;
        int state = model->faults.items[claim->fault].state;
        if (state < 0) {
            whole = whole < 0 ? claim->fault : whole;
        } else if (coverage->entered[state]) {
            lurch_draft_fault(drafts, search, claim->fault);
            states++;
        }
    }
    if (whole >= 0 && !states)
        lurch_draft_fault(drafts, search, whole);
}

static void add_unreached(Drafts *drafts, const Search *search, int claim) {
    const LurchClaim *about = &search->model->claims.items[claim];
    bool proved = !gap_of(search) && !about->doubt;
    Entry entry = {LURCH_UNREACHED, .error = proved, .at = about->at, .breaks = claim + 1};
    entry.message = lurch_format("no state %s: %s", proved ? "meets" : "seen meets", about->text);
    entry.excuse = proved ? NULL : "the search did not cover every case";
    PUSH(*drafts, (Draft){{entry.rule, claim, .ignore = -1}, .entry = entry});
}

void lurch_requirements_draft(Drafts *drafts, const Search *search) {
    const LurchModel *model = search->model;
    for (int claim = 0; claim < model->claims.count; claim++) {
        const LurchClaim *about = &model->claims.items[claim];
        if (lurch_claim_is_goal(about) && !search->runner.run.reached[claim])
            add_unreached(drafts, search, claim);
        else if (about->keyword && !lurch_findings_about(&search->findings, claim) &&
                 !gap_of(search) && !about->doubt)
            add_vacuous(drafts, search, claim);
    }
}

static Requirement requirement_of(const Report *report, Search *search, int claim) {
    const LurchClaim *about = &search->model->claims.items[claim];
    const Finding *found = lurch_findings_about(&search->findings, claim);
    Requirement requirement = {about->label, lurch_format("%s %s", about->keyword, about->text),
                               about->at, .reason = reason_open(search, claim), .claim = claim};
    if (lurch_claim_is_goal(about) && search->runner.run.reached[claim]) {
        requirement.reason = NULL;
        if (found)
            requirement.witness = lurch_trace_of(&search->findings.trial, found->path, claim);
    } else if (found && found->cause.ignore >= 0) {
        requirement.reason = "it is broken, but an `ignore` setting accepts that";
    } else if (found) {
        requirement.reason =
            requirement.reason ? requirement.reason : "--first left its finding out";
    } else if (lurch_claim_is_goal(about) && !requirement.reason) {
        requirement.reason = "no state seen meets it";
    }
    requirement.status = requirement.reason ? STATUS_OPEN : STATUS_PROVED;
    EACH (entry, report->entries)
        if (entry->breaks == claim + 1 && (entry->error || entry->rule == LURCH_VACUOUS) &&
            requirement.status != STATUS_BROKEN) {
            requirement.status = entry->error ? STATUS_BROKEN : STATUS_VACUOUS;
            requirement.reason = NULL;
        }
    return requirement;
}

void lurch_requirements_explain(Report *report, Search *search) {
    for (int claim = 0; claim < search->model->claims.count; claim++)
        if (lurch_claim_is_requirement(&search->model->claims.items[claim]))
            PUSH(report->requirements, requirement_of(report, search, claim));
}
