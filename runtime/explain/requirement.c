/* The status of each requirement, and the warnings that a requirement gets without a path. */
#include "explain/entry.h"

/* Why a proof that visited every state of the model does not decide the claim, or NULL. */
static const char *gap_in(const LurchModel *model, const Judgement *judgement, int claim) {
    if (judgement->proof.end != PROOF_COMPLETE || judgement->proof.faulted)
        return "another error hides some runs; mend that first";
    if (judgement->cut)
        return "some paths were cut";
    if (model->doubtful)
        return "the chart has control flow that was skipped, or is part of another";
    if (lurch_leaves_runs_out(model))
        return "only some values of an input, or some delays, were tried";
    return judgement->proof.tick.misses_states ? "the tick is too coarse"
                                               : model->claims.items[claim].doubt;
}

static bool may_miss_cycles(const LurchModel *model, const Judgement *judgement, int claim) {
    EACH (obligation, model->obligations)
        if (judgement->proof.tick.finer &&
            model->faults.items[obligation->fault].breaks == claim + 1)
            return true;
    return false;
}

/* What the status of a requirement rests on: the search of the whole model, or else its slice. */
typedef struct {
    const char *gap;    /* why some states may be missing, or NULL */
    const char *reason; /* why it is not proved, even if nothing breaks it; or NULL */
    const LurchRun *coverage;
} Basis;

static Basis basis_in(const LurchModel *model, const Judgement *judgement, int claim) {
    const char *gap = gap_in(model, judgement, claim);
    bool is_coarse = !gap && may_miss_cycles(model, judgement, claim);
    return (Basis){gap, is_coarse ? "the tick is too coarse" : gap, judgement->coverage};
}

static Basis basis_of(const Search *search, const Sliced *all, int claim) {
    const char *gap = search->options.script                ? "a replay takes only one run"
                      : search->verdict != VERDICT_COMPLETE ? "the search was not complete"
                                                            : NULL;
    Basis whole =
        gap ? (Basis){gap, gap, NULL} : basis_in(search->model, &search->judgement, claim);
    const Sliced *sliced = all && all[claim].slice ? &all[claim] : NULL;
    if (!sliced || lurch_findings_about(&search->findings, claim) ||
        (sliced->judgement.proof.end != PROOF_COMPLETE && !sliced->has_path))
        return whole;
    Basis basis = basis_in(sliced->slice->model, &sliced->judgement, sliced->claim);
    if (sliced->has_path)
        basis.gap = basis.reason =
            lurch_claim_is_goal(&search->model->claims.items[claim])
                ? "its slice meets it, but no run of the whole model was found to"
                : "its slice breaks it, but no run of the whole model was found to";
    return basis;
}

Numbers lurch_requirements_open(const Search *search) {
    Numbers open = {0};
    for (int claim = 0; claim < search->model->claims.count; claim++) {
        const LurchClaim *about = &search->model->claims.items[claim];
        if (lurch_claim_is_requirement(about) && basis_of(search, NULL, claim).reason &&
            !lurch_findings_about(&search->findings, claim) &&
            !(lurch_claim_is_goal(about) && search->runner.run.reached[claim]))
            PUSH(open, claim);
    }
    return open;
}

/* The claims that lurch made about one requirement are for its left side, for its premise, and for
 * each state that it names, which says more. See generator/lower/requirements/vacuity.c. */
static void add_vacuous(Drafts *drafts, const Search *search, int requirement,
                        const LurchRun *coverage) {
    const LurchModel *model = search->model;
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

static void add_unreached(Drafts *drafts, const Search *search, int claim, bool proved) {
    const LurchClaim *about = &search->model->claims.items[claim];
    Entry entry = {LURCH_UNREACHED, .error = proved, .at = about->at, .breaks = claim + 1};
    entry.message = lurch_format("no state %s: %s", proved ? "meets" : "seen meets", about->text);
    entry.excuse = proved ? NULL : "the search did not cover every case";
    PUSH(*drafts, (Draft){{entry.rule, claim, .ignore = -1}, .entry = entry});
}

void lurch_requirements_draft(Drafts *drafts, const Search *search, const Sliced *sliced) {
    const LurchModel *model = search->model;
    for (int claim = 0; claim < model->claims.count; claim++) {
        const LurchClaim *about = &model->claims.items[claim];
        Basis basis = basis_of(search, sliced, claim);
        if (lurch_claim_is_goal(about) && !search->runner.run.reached[claim])
            add_unreached(drafts, search, claim, !basis.gap);
        else if (about->keyword && !lurch_findings_about(&search->findings, claim) && !basis.gap)
            add_vacuous(drafts, search, claim, basis.coverage);
    }
}

static Strings strings_of(const char *const *list) {
    Strings strings = {0};
    for (; *list; list++)
        PUSH(strings, *list);
    return strings;
}

static const SliceSummary *slice_summary(const Sliced *sliced) {
    const LurchSlice *slice = sliced->slice;
    const LurchClock *clock = slice->model->clock;
    SliceSummary *summary = NEW(SliceSummary, 1);
    *summary = (SliceSummary){
        strings_of(slice->regions),     strings_of(slice->data),
        strings_of(slice->timers),      clock ? (double)clock->tick / slice->model->time_scale : 0,
        sliced->judgement.proof.states, sliced->judgement.proof.end == PROOF_COMPLETE};
    return summary;
}

static Requirement requirement_of(const Report *report, Search *search, const Sliced *sliced,
                                  int claim) {
    const LurchClaim *about = &search->model->claims.items[claim];
    const Finding *found = lurch_findings_about(&search->findings, claim);
    Requirement requirement = {about->label, lurch_format("%s %s", about->keyword, about->text),
                               about->at, .reason = basis_of(search, sliced, claim).reason,
                               .claim = claim};
    if (sliced && sliced[claim].slice)
        requirement.slice = slice_summary(&sliced[claim]);
    if (lurch_claim_is_goal(about) && search->runner.run.reached[claim]) {
        requirement.reason = NULL;
        if (found)
            requirement.witness = lurch_trace_of(
                &search->findings.trial, lurch_guesses_prune(&search->findings, found), claim);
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

void lurch_requirements_explain(Report *report, Search *search, const Sliced *sliced) {
    for (int claim = 0; claim < search->model->claims.count; claim++)
        if (lurch_claim_is_requirement(&search->model->claims.items[claim]))
            PUSH(report->requirements, requirement_of(report, search, sliced, claim));
}
