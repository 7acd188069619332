#include "report/explain.h"

#include "report/dead.h"

enum { MOST_NAMED = 4 };

static const char *quoted_states(const LurchModel *model, Numbers states) {
    Strings names = {0};
    EACH (state, states)
        PUSH(names, lurch_format("'%s'", lurch_state_name(model, *state)));
    return lurch_join(names, MOST_NAMED);
}

static void add_state(Finding *finding, int state) {
    if (state >= 0)
        lurch_numbers_include(&finding->states, state);
}

static void explain_fault(Finding *finding, const LurchModel *model) {
    const LurchFault *fault = &model->faults.items[finding->cause.subject];
    finding->at = fault->at;
    finding->message = fault->message;
    finding->hint = fault->hint;
    add_state(finding, fault->state);
}

static void explain_livelock(Finding *finding, Trial *trial) {
    const LurchModel *model = trial->runner.model;
    bool sends = trial->runner.ok;
    Numbers lap = trial->runner.lap;
    if (sends) {
        lurch_sends_for_ever(&trial->stuck, trial->runner.state);
        lap = trial->stuck.runner.lap;
    }
    Strings lines = {0};
    EACH (number, lap) {
        const LurchTransition *transition = &model->transitions.items[*number];
        finding->at = lines.count ? finding->at : transition->at;
        PUSH(lines, lurch_format("%d", transition->at.line));
        add_state(finding, transition->source);
    }
    finding->message =
        lurch_format("%s%s%s", sends ? "sends to itself without end" : "never becomes stable",
                     lap.count ? " in " : "", quoted_states(model, finding->states));
    if (lap.count > 0)
        finding->hint =
            lurch_format("%s %s %s for ever; %s",
                         lap.count > 1 ? "the transitions at lines" : "the transition at line",
                         lurch_join(lines, 2 * MOST_NAMED), lap.count > 1 ? "fire" : "fires",
                         sends ? "give the send a delay, or a condition that ends it"
                               : "leave the state, or add a condition that turns false");
}

static void explain_deadlock(Finding *finding, const Runner *runner) {
    const LurchModel *model = runner->model;
    Numbers active = lurch_active_atoms(model, runner->state);
    EACH (state, active)
        if (!model->states.items[*state].final)
            add_state(finding, *state);
    if (finding->states.count == 0)
        finding->states = active;
    bool sink = finding->cause.rule == LURCH_SINK;
    finding->message = lurch_format("%s %s", sink ? "no transition leads out of" : "stuck in",
                                    quoted_states(model, finding->states));
    if (finding->states.count == 0)
        return;
    finding->at = model->states.items[finding->states.items[0]].at;
    finding->hint =
        lurch_format("%s; if this is an intended end, add: end In('%s')",
                     model->deadline(runner->state) < 0 ? "no timer is pending"
                                                        : "no pending timer changes anything",
                     lurch_state_name(model, finding->states.items[0]));
}

static void explain_trap(Finding *finding, const LurchModel *model) {
    const char *name = lurch_state_name(model, finding->cause.subject);
    Strings awaited = {0};
    EACH (transition, model->transitions)
        if (transition->source == finding->cause.subject && *transition->target)
            PUSH(awaited, lurch_format("'%s'", *transition->event ? transition->event
                                                                  : transition->condition));
    add_state(finding, finding->cause.subject);
    finding->at = model->states.items[finding->cause.subject].at;
    finding->message = lurch_format("'%s' can never be left again, while other parts run on", name);
    finding->hint =
        lurch_format("it waits in vain for %s; if that is intended, add: ignore trap %s",
                     lurch_join(awaited, MOST_NAMED), name);
}

static void explain_claim(Finding *finding, const LurchModel *model) {
    const LurchClaim *claim = &model->claims.items[finding->cause.subject];
    bool lap = false;
    EACH (scene, finding->story.scenes)
        lap |= scene->starts_lap;
    finding->at = claim->at;
    finding->message = lurch_format("a run can %s without meeting: %s",
                                    lap ? "go round for ever" : "stop", claim->text);
    finding->hint =
        lap ? "the lap is fair: each machine that can move all the way round moves in it"
            : "no machine can move and no timer is pending, and the outside world owes nothing";
}

/* Those that the last step led to come first, as they are the likeliest to matter. */
static void add_active_states(Finding *finding, const Runner *runner) {
    const LurchModel *model = runner->model;
    const Scene *last = &finding->story.scenes.items[finding->story.scenes.count - 1];
    EACH (number, last->fired)
        for (const int *target = model->transitions.items[*number].targets; target && *target >= 0;
             target++)
            if (model->states.items[*target].atomic && lurch_active(model, runner->state, *target))
                add_state(finding, *target);
    EACH (state, last->active)
        add_state(finding, *state);
}

static void explain_path(Finding *finding, Findings *findings) {
    const LurchModel *model = findings->model;
    Runner *runner = &findings->trial.runner;
    Cause *cause = &finding->cause;
    finding->story = lurch_story_tell(runner, finding->path);
    if (lurch_cause_is_deadlock(*cause))
        explain_deadlock(finding, runner);
    else if (cause->rule == LURCH_TRAP)
        explain_trap(finding, model);
    else if (cause->rule == LURCH_NO_PROGRESS || cause->rule == LURCH_LEADS_TO)
        explain_claim(finding, model);
    else if (cause->subject >= model->faults.count)
        explain_livelock(finding, &findings->trial);
    else
        explain_fault(finding, model);
    if (cause->rule != LURCH_TRAP)
        add_active_states(finding, runner);
    if (!lurch_rule_ends_path(cause->rule))
        cause->ignore = lurch_ignore_find(model, cause->rule, -1, runner->state,
                                          model->faults.items[cause->subject].event);
    if (cause->guessed && finding->story.assumed.count == 0)
        PUSH(finding->story.assumed, "what is guessed in the steps that could follow");
    finding->excuse = lurch_findings_excuse(findings, *cause);
    finding->error = lurch_findings_is_error(findings, *cause);
}

static void add_pathless(Search *search, bool proved) {
    const LurchModel *model = search->model;
    for (int i = 0; i < model->faults.count; i++)
        if (model->faults.items[i].evident) {
            Finding finding = {.cause = lurch_cause_of_fault(model, i, NULL)};
            explain_fault(&finding, model);
            finding.error = lurch_findings_is_error(&search->findings, finding.cause);
            PUSH(search->findings.all, finding);
        }
    for (int i = 0; i < model->claims.count; i++) {
        const LurchClaim *claim = &model->claims.items[i];
        if (claim->kind != LURCH_CLAIM_REACHABLE || search->runner.run.reached[i])
            continue;
        Finding finding = {{LURCH_UNREACHED, i, .ignore = -1}, .error = proved, .at = claim->at};
        finding.message =
            lurch_format("no state %s: %s", proved ? "meets" : "seen meets", claim->text);
        finding.excuse = proved ? NULL : "the search did not cover every case";
        PUSH(search->findings.all, finding);
    }
}

static int compare_costs(const void *a, const void *b) {
    const Finding *left = a, *right = b;
    if (left->cost != right->cost)
        return ORDER(left->cost, right->cost);
    return left->shortest != right->shortest ? right->shortest - left->shortest
                                             : ORDER(left->cause.states, right->cause.states);
}

static int compare_for_report(const void *a, const void *b) {
    const Finding *left = a, *right = b;
    int keys[] = {right->error - left->error, (int)left->cause.rule - (int)right->cause.rule,
                  compare_costs(a, b), left->at.line - right->at.line,
                  left->cause.subject - right->cause.subject};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i])
            return keys[i];
    return 0;
}

/* Shortest first, so that a deadlock gives way to shorter ones that name all its states. */
static void explain_paths(Findings *findings) {
    memset(findings->named, 0, findings->model->states.count);
    SORT(findings->all, compare_costs);
    const LurchState *state = findings->trial.runner.state;

    EACH (finding, findings->all) {
        if (finding->cause.ignore >= 0)
            continue;
        explain_path(finding, findings);

        if (!lurch_cause_is_deadlock(finding->cause))
            continue;
        if (lurch_findings_all_named(findings, finding->cause, state))
            finding->message = NULL;
        lurch_findings_name(findings, finding->cause, state);
    }
}

/* A search that is not complete may simply have missed what an `ignore` is for. */
static void add_unused_ignores(Search *search, bool *used, bool dead_proved) {
    for (int i = 0; i < search->model->ignores.count; i++) {
        const LurchIgnore *ignore = &search->model->ignores.items[i];
        bool unproved = strncmp(ignore->rule, "dead-", 5) == 0 ? !dead_proved
                        : strcmp(ignore->rule, "trap") == 0    ? search->verdict != VERDICT_COMPLETE
                                                               : false;
        Finding finding = {
            {LURCH_CUT, i, .ignore = -1}, .at = ignore->at, .hint = "remove the setting"};
        finding.message =
            lurch_format("'ignore %s %s%s%s' matches no finding", ignore->rule, ignore->state_name,
                         ignore->event ? " " : "", ignore->event ? ignore->event : "");
        if (!used[i] && !unproved)
            PUSH(search->findings.all, finding);
    }
}

/* The errors come first in the list. */
static void keep_earliest_error(Findings *findings) {
    Finding *all = findings->all.items;
    while (findings->all.count > 1 && all[1].error) {
        if (all[1].traced && (!all[0].traced || all[1].cost < all[0].cost))
            all[0] = all[1];
        memmove(&all[1], &all[2], (--findings->all.count - 1) * sizeof(Finding));
    }
}

void lurch_explain(Search *search) {
    Findings *findings = &search->findings;
    const LurchModel *model = search->model;
    bool proved = search->verdict == VERDICT_COMPLETE && !lurch_search_was_cut(search);
    bool dead_proved = proved && !search->proof.faulted, searched = !search->options.script;
    bool *used = NEW(bool, model->ignores.count);
    explain_paths(findings);
    if (searched)
        add_pathless(search, proved && !model->sampled);
    if (search->verdict == VERDICT_COMPLETE)
        lurch_dead_parts(findings, &search->runner.run, dead_proved, used);
    int kept = 0;
    EACH (finding, findings->all) {
        finding->at = finding->at.file ? finding->at : model->at;
        if (finding->cause.ignore >= 0)
            used[finding->cause.ignore] = true;
        else if (finding->message)
            findings->all.items[kept++] = *finding;
    }
    findings->all.count = kept;
    SORT(findings->all, compare_for_report);
    if (searched && !lurch_interrupted() &&
        !(search->options.first && lurch_findings_any_error(findings)))
        add_unused_ignores(search, used, dead_proved && !model->sampled);
    if (search->options.first)
        keep_earliest_error(findings);
}
