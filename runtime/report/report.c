#include "report/report.h"

#include "core/clock.h"
#include "report/dead.h"

static int compare_findings(const void *a, const void *b) {
    const Finding *left = a, *right = b;
    if (left->cost != right->cost)
        return ORDER(left->cost, right->cost);
    return left->shortest != right->shortest ? right->shortest - left->shortest
                                             : ORDER(left->cause.states, right->cause.states);
}

static int compare_entries(const void *a, const void *b) {
    static const Finding pathless;
    const Entry *left = a, *right = b;
    int keys[] = {right->error - left->error, (int)left->cause.rule - (int)right->cause.rule,
                  compare_findings(left->found ? left->found : &pathless,
                                   right->found ? right->found : &pathless),
                  left->at.line - right->at.line, left->cause.subject - right->cause.subject};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i])
            return keys[i];
    return 0;
}

/* Shortest first, so that a deadlock gives way to shorter ones that name all its states. */
static void add_findings(Entries *entries, Findings *findings) {
    uint8_t *named = NEW(uint8_t, findings->model->states.count);
    Numbers active = {0};
    LIST(Finding) sorted = {0};
    EACH (finding, findings->all)
        PUSH(sorted, *finding);
    SORT(sorted, compare_findings);
    EACH (finding, sorted) {
        if (finding->cause.ignore >= 0) {
            PUSH(*entries, (Entry){.cause = finding->cause});
            continue;
        }
        Entry entry = lurch_entry_of_finding(findings, finding);
        if (lurch_cause_is_deadlock(entry.cause)) {
            lurch_active_states(findings->model, findings->trial.runner.state, &active);
            if (lurch_deadlock_is_named(named, entry.cause, active))
                continue;
            lurch_deadlock_name(named, entry.cause, active);
        }
        PUSH(*entries, entry);
    }
}

static void add_pathless(Entries *entries, const Search *search, bool proved) {
    const LurchModel *model = search->model;
    for (int i = 0; i < model->faults.count; i++)
        if (model->faults.items[i].evident)
            PUSH(*entries, lurch_entry_of_fault(&search->findings, i));
    for (int i = 0; i < model->claims.count; i++) {
        const LurchClaim *claim = &model->claims.items[i];
        if (claim->kind != LURCH_CLAIM_REACHABLE || search->runner.run.reached[i])
            continue;
        Entry entry = {{LURCH_UNREACHED, i, .ignore = -1}, .error = proved, .at = claim->at};
        entry.message =
            lurch_format("no state %s: %s", proved ? "meets" : "seen meets", claim->text);
        entry.excuse = proved ? NULL : "the search did not cover every case";
        PUSH(*entries, entry);
    }
}

static void drop_ignored(Entries *entries, bool *used) {
    int kept = 0;
    EACH (entry, *entries)
        if (entry->cause.ignore >= 0)
            used[entry->cause.ignore] = true;
        else
            entries->items[kept++] = *entry;
    entries->count = kept;
}

/* A search that is not complete may simply have missed what an `ignore` is for. */
static void add_unused_ignores(Entries *entries, const Search *search, const bool *used,
                               bool dead_proved) {
    for (int i = 0; i < search->model->ignores.count; i++) {
        const LurchIgnore *ignore = &search->model->ignores.items[i];
        if (used[i] || (strncmp(ignore->rule, "dead-", 5) == 0 && !dead_proved) ||
            (strcmp(ignore->rule, "trap") == 0 && search->verdict != VERDICT_COMPLETE))
            continue;
        Entry entry = {
            {LURCH_CUT, i, .ignore = -1}, .at = ignore->at, .hint = "remove the setting"};
        entry.message =
            lurch_format("'ignore %s %s%s%s' matches no finding", ignore->rule, ignore->state_name,
                         ignore->event ? " " : "", ignore->event ? ignore->event : "");
        PUSH(*entries, entry);
    }
}

/* The errors come first in the list. */
static void keep_earliest_error(Entries *entries) {
    Entry *first = entries->items;
    int kept = MIN(1, entries->count);
    for (int i = 1; i < entries->count; i++) {
        Entry entry = entries->items[i];
        if (!entry.error)
            entries->items[kept++] = entry;
        else if (entry.found && (!first->found || entry.found->cost < first->found->cost))
            *first = entry;
    }
    entries->count = kept;
}

Report lurch_report_make(Search *search) {
    const LurchModel *model = search->model;
    const Options *options = &search->options;
    bool proved = search->verdict == VERDICT_COMPLETE && !search->cuts.count;
    bool dead_proved = proved && !search->proof.faulted;
    bool *used = NEW(bool, model->ignores.count);
    Report report = {.search = search};
    Entries *entries = &report.entries;
    add_findings(entries, &search->findings);
    if (!options->script)
        add_pathless(entries, search, proved && !model->sampled);
    else if (!options->states || options->json)
        report.replayed = lurch_story_tell(&search->findings.trial.runner, search->replayed);
    if (search->verdict == VERDICT_COMPLETE)
        lurch_dead_parts(entries, &search->runner.run, dead_proved, used);
    drop_ignored(entries, used);
    EACH (entry, *entries) {
        entry->at = entry->at.file ? entry->at : model->at;
        report.failed |= entry->error;
    }
    SORT(*entries, compare_entries);
    if (options->first && report.failed)
        keep_earliest_error(entries);
    else if (!options->script && !lurch_interrupted())
        add_unused_ignores(entries, search, used, dead_proved && !model->sampled);
    return report;
}
