/* The words for each kind of finding: its place, its message, and a hint at the repair. */
#include "explain/entry.h"

#include "lurch_host_model.h"

enum { MOST_NAMED = 4 };

static const char *quoted_states(const LurchModel *model, Numbers states) {
    Strings names = {0};
    EACH (state, states)
        PUSH(names, lurch_format("'%s'", lurch_state_name(model, *state)));
    return lurch_join(names, MOST_NAMED);
}

static void add_state(Entry *entry, int state) {
    if (state >= 0)
        lurch_numbers_include(&entry->states, state);
}

Entry lurch_entry_of_fault(const LurchModel *model, int fault) {
    const LurchFault *about = &model->faults.items[fault];
    Entry entry = {about->rule, .at = about->at, about->message, about->hint,
                   .breaks = about->breaks};
    add_state(&entry, about->state);
    return entry;
}

static bool machine_runs(const LurchModel *model, const LurchState *state, int machine) {
    for (int i = 0; i < model->states.count; i++)
        if (model->states.items[i].machine == machine && lurch_active(model, state, i))
            return true;
    return false;
}

/* Whether a chart starts in the lap, on which lurch_sends_for_ever has left the runner. */
static bool lap_restarts(Runner *runner) {
    enum { MOST_STEPS = 1000 };
    int move = -1;
    for (int i = 0; i < MOST_STEPS && runner->ok && (move = lurch_drain_move(runner, move)) >= 0;
         i++) {
        int machine = runner->model->moves.items[move].machine;
        if (machine >= 0 && !machine_runs(runner->model, runner->state, machine))
            return true;
        lurch_step(runner, move);
    }
    return false;
}

static void explain_livelock(Entry *entry, Trial *trial) {
    const LurchModel *model = trial->runner.model;
    bool sends = trial->runner.ok;
    Numbers *fired = &trial->runner.lap;
    const char *fault = "never becomes stable";
    const char *remedy = "leave the state, or add a condition that turns false";
    if (sends) {
        lurch_sends_for_ever(&trial->ahead, trial->runner.state);
        fired = &trial->ahead.runner.lap;
        bool restarts = lap_restarts(&trial->ahead.runner);
        fault =
            restarts ? "starts an invoked chart again without end" : "sends to itself without end";
        remedy = restarts ? "wait before the next start, or add a condition that ends it"
                          : "give the send a delay, or a condition that ends it";
    }
    lurch_numbers_tidy(fired);
    Numbers lap = *fired;
    Strings lines = {0};
    EACH (number, lap) {
        const LurchTransition *transition = &model->transitions.items[*number];
        entry->at = lines.count ? entry->at : transition->at;
        PUSH(lines, lurch_format("%d", transition->at.line));
        add_state(entry, transition->source);
    }
    entry->message =
        lurch_format("%s%s%s", fault, lap.count ? " in " : "", quoted_states(model, entry->states));
    if (lap.count > 0)
        entry->hint = lurch_format(
            "%s %s %s for ever; %s",
            lap.count > 1 ? "the transitions at lines" : "the transition at line",
            lurch_join(lines, 2 * MOST_NAMED), lap.count > 1 ? "fire" : "fires", remedy);
}

static void explain_deadlock(Entry *entry, const Runner *runner) {
    const LurchModel *model = runner->model;
    Numbers active = lurch_active_atoms(model, runner->state);
    EACH (state, active)
        if (!model->states.items[*state].final)
            add_state(entry, *state);
    if (entry->states.count == 0)
        entry->states = active;
    bool sink = entry->rule == LURCH_SINK;
    entry->message = lurch_format("%s %s", sink ? "no transition leads out of" : "stuck in",
                                  quoted_states(model, entry->states));
    if (entry->states.count == 0)
        return;
    entry->at = model->states.items[entry->states.items[0]].at;
    entry->hint =
        lurch_format("%s; if this is an intended end, add: end In('%s')",
                     model->deadline(runner->state) < 0 ? "no timer is pending"
                                                        : "no pending timer changes anything",
                     lurch_state_name(model, entry->states.items[0]));
}

static void explain_trap(Entry *entry, const LurchModel *model, int state) {
    const char *name = lurch_state_name(model, state);
    Strings awaited = {0};
    EACH (number, model->index->exits[state]) {
        const LurchTransition *transition = &model->transitions.items[*number];
        if (*transition->target)
            PUSH(awaited, lurch_format("'%s'", *transition->event ? transition->event
                                                                  : transition->condition));
    }
    add_state(entry, state);
    entry->at = model->states.items[state].at;
    entry->message = lurch_format("'%s' can never be left again, while other parts run on", name);
    entry->hint = lurch_format("it waits in vain for %s; if that is intended, add: ignore trap %s",
                               lurch_join(awaited, MOST_NAMED), name);
}

/* The entry has the place and the words of the call, in the chart or a setting. */
static void explain_host_fault(Entry *entry, const Runner *runner) {
    const LurchHostFailure *failure = LURCH_HOST_NOTES(runner->model, runner->state)->failure;
    entry->hint = entry->message;
    entry->message = lurch_format("%s", failure->message);
    if (!failure->at.file)
        return;
    entry->hint = lurch_format("%s, at %s:%d", entry->hint, entry->at.file, entry->at.line);
    entry->at = (LurchPlace){lurch_format("%s", failure->at.file), failure->at.line};
}

static bool is_obligation(const LurchModel *model, int fault) {
    EACH (obligation, model->obligations)
        if (obligation->fault == fault)
            return true;
    return false;
}

/* How a path breaks a requirement. */
typedef enum { BY_A_STEP, BY_A_LAP, BY_STOPPING, BY_ITSELF } Breach;

static Breach breach_of(Trial *trial, Cause cause, Path path) {
    const LurchModel *model = trial->runner.model;
    if (cause.rule >= LURCH_DEADLOCK || !is_obligation(model, cause.subject))
        return BY_A_STEP;
    lurch_trial_shows(trial, path, &cause, TRIAL_EFFORT);
    EACH (fault, trial->runner.faults)
        if (*fault == cause.subject)
            return BY_A_STEP;
    for (int i = 0; i < model->obligations.count; i++) {
        const LurchObligation *about = &model->obligations.items[i];
        if (about->fault != cause.subject)
            continue;
        if (about->sink >= 0 && trial->monitor.followers[i].in[about->sink])
            return BY_ITSELF;
        if (lurch_trial_lap_breaks(trial, i))
            return BY_A_LAP;
    }
    return BY_STOPPING;
}

static const char *lap_hint(const LurchModel *model) {
    static const char *const hints[] = {
        [LURCH_WEAK] = "the lap is fair: each machine that can move all the way round moves in it",
        [LURCH_STRONG] = "the lap is fair: each machine that can move anywhere in it moves in it",
        [LURCH_UNFAIR] = "under `fairness none` every lap counts"};
    /* The system comes last but for the clock, and is owed what a machine is. */
    return hints[model->actors.items[model->actors.count - 2].fairness];
}

static const char *stop_hint(const Runner *runner) {
    const LurchModel *model = runner->model;
    for (int move = -1; (move = lurch_next_move(model, runner->state, move)) >= 0;)
        if (!model->moves.items[move].outside)
            return "every guard that could move a machine may stay false for ever";
    return "no machine can move and no timer is pending, and the outside world owes nothing";
}

static void explain_breach(Entry *entry, const Runner *runner, Breach breach) {
    const LurchModel *model = runner->model;
    const char *text = model->claims.items[entry->breaks - 1].text;
    if (entry->trace.times_out) {
        entry->message = lurch_format("the deadline passes: %s", text);
        entry->hint = "any steps after the deadline show that the run can keep the assumptions";
        return;
    }
    if (breach == BY_ITSELF) {
        entry->message = lurch_format("however this run goes on, it breaks: %s", text);
        return;
    }
    entry->message = lurch_format("a run can %s without meeting: %s",
                                  breach == BY_A_LAP ? "go round for ever" : "stop", text);
    entry->hint = breach == BY_A_LAP ? lap_hint(model) : stop_hint(runner);
}

/* Those that the last step led to come first, as they are the likeliest to matter. */
static void add_active_states(Entry *entry, const Runner *runner) {
    const LurchModel *model = runner->model;
    const Step *last = &entry->trace.steps.items[entry->trace.steps.count - 1];
    EACH (number, last->fired)
        for (const int *target = model->transitions.items[*number].targets; target && *target >= 0;
             target++)
            if (model->states.items[*target].atomic && lurch_active(model, runner->state, *target))
                add_state(entry, *target);
    EACH (state, last->active)
        add_state(entry, *state);
}

/* Shrinking can turn a cycle into a run that stops, and leave the mark of its lap behind. */
static Path without_lap(Path path) {
    Path stopping = {0};
    EACH (pick, path)
        if (pick->choice != PICK_LAP)
            PUSH(stopping, *pick);
    return stopping;
}

Entry lurch_entry_of_path(Trial *trial, Cause cause, Pruned pruned) {
    Runner *runner = &trial->runner;
    const LurchModel *model = runner->model;
    Breach breach = breach_of(trial, cause, pruned.path);
    pruned.path = breach == BY_A_LAP ? pruned.path : without_lap(pruned.path);
    Entry entry = {cause.rule,
                   .trace = lurch_trace_of(trial, pruned, lurch_cause_claim(model, cause))};
    if (lurch_cause_is_deadlock(cause)) {
        explain_deadlock(&entry, runner);
    } else if (cause.rule == LURCH_TRAP) {
        explain_trap(&entry, model, cause.subject);
    } else if (cause.subject >= model->faults.count) {
        explain_livelock(&entry, trial);
    } else {
        Trace trace = entry.trace;
        entry = lurch_entry_of_fault(model, cause.subject);
        entry.trace = trace;
    }
    if (cause.rule == LURCH_HOST_FAULT)
        explain_host_fault(&entry, runner);
    if (breach != BY_A_STEP)
        explain_breach(&entry, runner, breach);
    if (cause.rule != LURCH_TRAP)
        add_active_states(&entry, runner);
    if (cause.guessed && entry.trace.assumed.count == 0)
        PUSH(entry.trace.assumed, entry.trace.has_idle_guesses
                                      ? "only guesses that can go either way"
                                      : "what is guessed in the steps that could follow");
    return entry;
}
