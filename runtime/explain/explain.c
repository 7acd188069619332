#include "explain/entry.h"
#include "support/clock.h"

static int compare_findings(const void *a, const void *b) {
    const Finding *left = a, *right = b;
    if (left->cost != right->cost)
        return ORDER(left->cost, right->cost);
    return left->shortest != right->shortest ? right->shortest - left->shortest
                                             : ORDER(left->cause.states, right->cause.states);
}

static int compare_drafts(const void *a, const void *b) {
    static const Finding pathless;
    const Draft *left = a, *right = b;
    int keys[] = {
        right->entry.error - left->entry.error, (int)left->cause.rule - (int)right->cause.rule,
        compare_findings(left->found ? left->found : &pathless,
                         right->found ? right->found : &pathless),
        left->entry.at.line - right->entry.at.line, left->cause.subject - right->cause.subject};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i])
            return keys[i];
    return 0;
}

static void add_graded(Drafts *drafts, const Findings *findings, Draft draft) {
    draft.entry.excuse = lurch_findings_excuse(findings, draft.cause);
    draft.entry.error = lurch_findings_is_error(findings, draft.cause);
    PUSH(*drafts, draft);
}

/* What the search left out that might be a way back from an unrecoverable state, or NULL. */
static const char *missed_way_back(const Search *search) {
    const LurchModel *model = search->model;
    bool misses_moments = search->verdict == VERDICT_COMPLETE
                              ? search->proof.tick.misses_states
                              : model->clock && model->clock->tick > 1 && !search->options.script;
    return misses_moments    ? "an input at a moment between those tried might lead back"
           : model->doubtful ? "control flow that was skipped might lead back"
           : lurch_leaves_runs_out(model) ? "a value that was not tried might lead back"
                                          : NULL;
}

/* Its path was not shrunk, so it is run again only where the words depend on it. */
static Entry ignored_entry(Findings *findings, const Finding *finding) {
    LurchRule rule = finding->cause.rule;
    if (rule == LURCH_RANGE || rule == LURCH_UNHANDLED_ERROR || rule == LURCH_STALE_TIMER)
        return lurch_entry_of_fault(findings->model, finding->cause.subject);
    return lurch_entry_of_path(&findings->trial, finding->cause, (Pruned){finding->path, NULL});
}

/* Shortest first, so that a deadlock gives way to shorter ones that name all its states. */
static void add_findings(Drafts *drafts, Search *search) {
    Findings *findings = &search->findings;
    bool traps_are_sure = !search->proof.tick.misses_states;
    uint8_t *named = NEW(uint8_t, findings->model->states.count);
    Numbers active = {0};
    LIST(Finding) sorted = {0};
    EACH (finding, findings->all)
        if (finding->cause.rule != RULE_WITNESS &&
            (traps_are_sure || finding->cause.rule != LURCH_TRAP || finding->cause.ignore >= 0))
            PUSH(sorted, *finding);
    SORT(sorted, compare_findings);
    EACH (finding, sorted) {
        Cause cause = finding->cause;
        if (cause.ignore >= 0) {
            /* A doubtful trap gets no words. It only keeps its `ignore` from being called unused.
             */
            bool is_sure = traps_are_sure || cause.rule != LURCH_TRAP;
            PUSH(*drafts,
                 (Draft){cause, finding, is_sure ? ignored_entry(findings, finding) : (Entry){0}});
            continue;
        }
        Pruned pruned = search->options.script ? (Pruned){finding->path, NULL}
                                               : lurch_guesses_prune(findings, finding);
        Entry entry = lurch_entry_of_path(&findings->trial, cause, pruned);
        if (lurch_cause_is_deadlock(cause)) {
            lurch_active_states(findings->model, findings->trial.runner.state, &active);
            if (lurch_deadlock_is_named(named, cause, active))
                continue;
            lurch_deadlock_name(named, cause, active);
        }
        add_graded(drafts, findings, (Draft){cause, finding, entry});
        if (cause.rule == LURCH_UNRECOVERABLE && missed_way_back(search)) {
            drafts->items[drafts->count - 1].entry.error = false;
            drafts->items[drafts->count - 1].entry.excuse = missed_way_back(search);
        }
    }
}

/* A warning that lies in no state is accepted under `*`, or under the name of the first chart. */
static int stateless_ignore_find(const LurchModel *model, const LurchFault *fault) {
    for (int i = 0; i < model->ignores.count; i++) {
        const LurchIgnore *ignore = &model->ignores.items[i];
        if (strcmp(ignore->rule, lurch_rule_name(fault->rule)) == 0 &&
            (strcmp(ignore->state_name, "*") == 0 ||
             strcmp(ignore->state_name, model->name) == 0) &&
            (!ignore->event || (fault->event && strcmp(ignore->event, fault->event) == 0)))
            return i;
    }
    return -1;
}

void lurch_draft_fault(Drafts *drafts, const Search *search, int fault) {
    const LurchModel *model = search->model;
    Draft draft = {lurch_cause_of_fault(model, fault, NULL),
                   .entry = lurch_entry_of_fault(model, fault)};
    if (model->faults.items[fault].state < 0)
        draft.cause.ignore = stateless_ignore_find(model, &model->faults.items[fault]);
    add_graded(drafts, &search->findings, draft);
}

static void add_evident(Drafts *drafts, const Search *search) {
    for (int i = 0; i < search->model->faults.count; i++)
        if (search->model->faults.items[i].evident)
            lurch_draft_fault(drafts, search, i);
}

static bool lies_elsewhere(const LurchModel *model, const Draft *draft) {
    Cause cause = draft->cause;
    if (!draft->found || cause.rule == LURCH_TRAP || cause.subject < 0 ||
        cause.subject >= model->faults.count || model->faults.items[cause.subject].state < 0)
        return false;
    return lurch_cause_of_fault(model, cause.subject, NULL).ignore != cause.ignore;
}

/* Those that the user is least likely to have meant come first. */
static int compare_accepted(const void *a, const void *b) {
    const Accepted *left = a, *right = b;
    if (left->by != right->by)
        return ORDER(left->by, right->by);
    if (left->elsewhere != right->elsewhere)
        return right->elsewhere - left->elsewhere;
    int by_line = left->entry.at.line - right->entry.at.line;
    return by_line ? by_line : strcmp(left->entry.message, right->entry.message);
}

static void accept_ignored(Report *report, Drafts *drafts, bool *used) {
    const LurchModel *model = report->model;
    int kept = 0;
    EACH (draft, *drafts) {
        int ignore = draft->cause.ignore;
        if (ignore < 0) {
            drafts->items[kept++] = *draft;
            continue;
        }
        used[ignore] = true;
        if (draft->entry.message)
            PUSH(report->accepted, (Accepted){draft->entry, &model->ignores.items[ignore],
                                              lies_elsewhere(model, draft)});
    }
    drafts->count = kept;
    SORT(report->accepted, compare_accepted);
}

/* A search that is not complete may simply have missed what an `ignore` is for. */
static void add_unused_ignores(Report *report, const Search *search, const bool *used,
                               bool dead_proved) {
    for (int i = 0; i < search->model->ignores.count; i++) {
        const LurchIgnore *ignore = &search->model->ignores.items[i];
        bool needs_proof =
            strncmp(ignore->rule, "dead-", 5) == 0 || strcmp(ignore->rule, "vacuous") == 0;
        if (used[i] || (needs_proof && !dead_proved) ||
            (strcmp(ignore->rule, "trap") == 0 && search->verdict != VERDICT_COMPLETE))
            continue;
        Entry entry = {LURCH_CUT, .at = ignore->at, .hint = "remove the setting"};
        entry.message = lurch_format("'%s' matches no finding", lurch_ignore_text(ignore));
        PUSH(report->entries, entry);
    }
}

/* The errors come first in the list. */
static void keep_earliest_error(Drafts *drafts) {
    Draft *first = drafts->items;
    int kept = 1;
    for (int i = 1; i < drafts->count; i++) {
        Draft draft = drafts->items[i];
        if (!draft.entry.error)
            drafts->items[kept++] = draft;
        else if (draft.found && (!first->found || draft.found->cost < first->found->cost))
            *first = draft;
    }
    drafts->count = kept;
}

/* An accepted error still ends its path, so a new one may lie behind it. That is a cut, as it is
 * for an `ignore`. The requirements keep their statuses. */
static void accept_known(Report *report, Search *search, const Baseline *baseline) {
    lurch_baseline_apply(baseline, report, search->runner.run.fired);
    EACH (entry, report->known)
        if (lurch_rule_hides_others(entry->rule))
            PUSH(search->cuts,
                 (LurchRemark){entry->at,
                               lurch_format("it ended at an error that the baseline accepts: %s",
                                            entry->message)});
}

Report lurch_explain(Search *search, const Sliced *sliced, const Baseline *baseline) {
    const LurchModel *model = search->model;
    const Options *options = &search->options;
    bool proved = search->verdict == VERDICT_COMPLETE && !search->cuts.count;
    bool dead_proved = proved && !search->proof.faulted;
    bool whole = !lurch_leaves_runs_out(model) && !search->proof.tick.misses_states;
    bool *used = NEW(bool, model->ignores.count);
    Report report = {model, .is_replay = options->script, .interrupted = lurch_interrupted()};
    Drafts drafts = {0};
    add_findings(&drafts, search);
    if (!report.is_replay) {
        add_evident(&drafts, search);
        lurch_requirements_draft(&drafts, search, sliced);
    } else if (!options->states || options->json) {
        report.replayed =
            lurch_trace_of(&search->findings.trial, (Pruned){search->replayed, NULL}, EVERY_CLAIM);
    }
    if (search->verdict == VERDICT_COMPLETE)
        lurch_dead_parts(&drafts, &search->runner, dead_proved,
                         model->sampled || search->proof.tick.misses_states, used);
    EACH (draft, drafts)
        draft->entry.at = draft->entry.at.file ? draft->entry.at : model->at;
    accept_ignored(&report, &drafts, used);
    SORT(drafts, compare_drafts);
    bool cut_short = options->first && drafts.count > 0 && drafts.items[0].entry.error;
    if (cut_short)
        keep_earliest_error(&drafts);
    EACH (draft, drafts) {
        PUSH(report.entries, draft->entry);
        report.errors += draft->entry.error;
    }
    if (!cut_short && !report.is_replay && !report.interrupted)
        add_unused_ignores(&report, search, used, dead_proved && whole);
    lurch_requirements_explain(&report, search, sliced);
    if (baseline)
        accept_known(&report, search, baseline);
    lurch_verdict_explain(&report, search);
    return report;
}
