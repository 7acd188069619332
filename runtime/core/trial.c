#include "core/trial.h"

enum { DEADLOCK_EFFORT = 200000 };

void lurch_trial_init(Trial *trial, const LurchModel *model) {
    *trial = (Trial){.patience = DEADLOCK_EFFORT, .lap_state = lurch_allocate(model->layout.size)};
    lurch_runner_init(&trial->runner, model);
    lurch_monitor_init(&trial->monitor, model);
    lurch_stuck_init(&trial->stuck, model);
}

static const Shown *find_shown(const Trial *trial, Cause cause) {
    EACH (shown, trial->shown)
        if (lurch_cause_same(shown->cause, cause))
            return shown;
    return NULL;
}

static void show(Trial *trial, Cause cause) {
    cause.guessed |= trial->runner.guessed;
    if (cause.rule != LURCH_CUT && !find_shown(trial, cause))
        PUSH(trial->shown, (Shown){cause, trial->runner.tape.made.count});
}

void lurch_trial_step(Trial *trial, int move) {
    Runner *runner = &trial->runner;
    if (move == START) {
        trial->shown.count = runner->tape.made.count = 0;
        trial->lap_time = -1;
        runner->guessed = false;
    }
    lurch_runner_step(runner, move);
    trial->sound = true;
    EACH (fault, runner->faults) {
        Cause cause = lurch_cause_of_fault(runner->model, *fault, runner->state);
        trial->sound &= cause.rule == LURCH_INVARIANT || !lurch_rule_ends_path(cause.rule);
        show(trial, cause);
    }
    if (trial->sound)
        lurch_monitor_see(&trial->monitor, move, runner);
}

void lurch_trial_lap(Trial *trial) {
    memcpy(trial->lap_state, trial->runner.state, trial->runner.model->layout.size);
    trial->lap_time = trial->monitor.now;
    PUSH(trial->runner.tape.made, (Pick){PICK_LAP, 0});
}

bool lurch_trial_lap_closed(const Trial *trial) {
    return trial->lap_time >= 0 &&
           lurch_identical(trial->runner.model, trial->lap_state, trial->runner.state);
}

void lurch_trial_end(Trial *trial) {
    const LurchModel *model = trial->runner.model;
    const LurchState *state = trial->runner.state;
    Monitor *monitor = &trial->monitor;
    Cause cause;
    if (lurch_stuck_test(&trial->stuck, state, trial->patience, &cause))
        show(trial, cause);
    EACH (debt, monitor->debts)
        if ((lurch_trial_lap_closed(trial) &&
             lurch_monitor_starves(monitor, debt, trial->lap_time)) ||
            (debt->pending && lurch_monitor_stops(monitor, debt->claim, state)))
            show(trial, lurch_cause_of_claim(model, debt->claim, state));
}

static int stand_in(const Trial *trial, int wanted) {
    const LurchModel *model = trial->runner.model;
    const LurchState *state = trial->runner.state;
    int move = lurch_next_move(model, state, -1);
    while (move >= 0 && model->index->parties[move] != model->index->parties[wanted])
        move = lurch_next_move(model, state, move);
    return move;
}

bool lurch_trial_shows(Trial *trial, Path path, Cause *cause) {
    Runner *runner = &trial->runner;
    int next = lurch_runner_script(runner, path, 0);
    lurch_trial_step(trial, START);
    while (next < path.count && runner->ok && !find_shown(trial, *cause)) {
        Pick pick = path.items[next++];
        next = lurch_runner_script(runner, path, next);
        int move = (int)pick.value;
        trial->shown.count = 0;
        if (pick.choice == PICK_LAP)
            lurch_trial_lap(trial);
        else if (lurch_enabled(runner->model, runner->state, move) ||
                 (trial->stand_in && (move = stand_in(trial, move)) >= 0))
            lurch_trial_step(trial, move);
    }
    bool in_a_step = cause->rule == LURCH_INVARIANT || !lurch_rule_ends_path(cause->rule);
    if (runner->ok && !in_a_step)
        lurch_trial_end(trial);
    const Shown *shown = find_shown(trial, *cause);
    if (shown)
        *cause = shown->cause;
    return shown != NULL;
}
