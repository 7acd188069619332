#include "findings/trial.h"

#include "findings/automaton.h"
#include "findings/recovery.h"

static int64_t choose_by_script(Runner *runner, int choice, const int *options, int64_t count) {
    Trial *trial = (Trial *)runner;
    Pick *picks = trial->script.items;
    int64_t place = -1;
    for (int i = trial->first_unused; i < trial->script.count && place < 0; i++)
        if (picks[i].choice == choice &&
            (place = lurch_place_of(picks[i].value, options, count)) >= 0)
            picks[i].choice = PICK_USED;
    while (trial->first_unused < trial->script.count &&
           picks[trial->first_unused].choice == PICK_USED)
        trial->first_unused++;
    return place >= 0 ? place : lurch_choose_as_usual(runner, choice, options, count);
}

void lurch_trial_init(Trial *trial, const LurchModel *model) {
    *trial =
        (Trial){.lap_state = NEW_STATE(model), .lap_words = NEW(Numbers, model->obligations.count)};
    lurch_runner_init(&trial->runner, model);
    lurch_monitor_init(&trial->monitor, model);
    lurch_lookahead_init(&trial->ahead, model);
    trial->runner.chooser = choose_by_script;
}

int lurch_trial_script(Trial *trial, Path path, int first) {
    trial->script.count = trial->first_unused = 0;
    for (; first < path.count && path.items[first].choice >= 0; first++)
        PUSH(trial->script, path.items[first]);
    return first;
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
        PUSH(trial->shown, (Shown){cause, trial->runner.made.count});
}

void lurch_trial_step(Trial *trial, int move) {
    Runner *runner = &trial->runner;
    if (move == START) {
        trial->shown.count = 0;
        trial->lap_time = -1;
    }
    lurch_step(runner, move);
    const LurchModel *model = runner->model;
    trial->sound = lurch_step_was_sound(runner);
    EACH (fault, runner->faults)
        show(trial, lurch_cause_of_fault(model, *fault, runner->state));
    if (!trial->sound || model->obligations.count == 0)
        return;
    lurch_monitor_see(&trial->monitor, runner, move);
    for (int i = 0; i < model->obligations.count; i++) {
        const LurchObligation *about = &model->obligations.items[i];
        const Follower *follower = &trial->monitor.followers[i];
        EACH (letter, follower->word)
            if (trial->lap_time >= 0)
                PUSH(trial->lap_words[i], *letter);
        if (about->sink >= 0 && follower->in[about->sink])
            show(trial, lurch_cause_of_fault(model, about->fault, runner->state));
    }
}

void lurch_trial_lap(Trial *trial) {
    memcpy(trial->lap_state, trial->runner.state, trial->runner.model->layout.size);
    trial->lap_time = trial->monitor.now;
    for (int i = 0; i < trial->runner.model->obligations.count; i++)
        trial->lap_words[i].count = 0;
    PUSH(trial->runner.made, (Pick){PICK_LAP, 0});
}

bool lurch_trial_lap_closed(const Trial *trial) {
    return trial->lap_time >= 0 &&
           IDENTICAL(trial->runner.model, trial->lap_state, trial->runner.state);
}

bool lurch_trial_lap_breaks(const Trial *trial, int obligation) {
    return lurch_trial_lap_closed(trial) && lurch_monitor_fair(&trial->monitor, trial->lap_time) &&
           lurch_automaton_accepts(trial->runner.model, obligation,
                                   trial->monitor.followers[obligation].in,
                                   trial->lap_words[obligation]);
}

void lurch_trial_end(Trial *trial, uint64_t patience) {
    const LurchModel *model = trial->runner.model;
    const LurchState *state = trial->runner.state;
    int stuck = lurch_stuck(&trial->ahead, state, patience);
    if (stuck != STUCK_NOT)
        show(trial, lurch_cause_of_stuck(&trial->ahead, stuck, state, &trial->active));
    for (int i = 0; i < model->obligations.count; i++)
        if (lurch_trial_lap_breaks(trial, i) || lurch_monitor_stops(&trial->monitor, i, state))
            show(trial, lurch_cause_of_fault(model, model->obligations.items[i].fault, state));
    EACH (claim, model->index->recoverables)
        if (lurch_cannot_recover(&trial->ahead, state, *claim, MIN(patience, THOROUGH_EFFORT)))
            show(trial, lurch_cause_of_fault(model, model->claims.items[*claim].fault, state));
}

static bool is_shown(Trial *trial, Cause cause) {
    if (cause.rule == RULE_WITNESS && trial->sound &&
        trial->runner.model->holds(trial->runner.state, cause.subject))
        show(trial, cause);
    return find_shown(trial, cause);
}

static int stand_in(const Trial *trial, int wanted) {
    const LurchModel *model = trial->runner.model;
    const LurchState *state = trial->runner.state;
    int move = lurch_next_move(model, state, -1);
    while (move >= 0 && model->index->groups[move] != model->index->groups[wanted])
        move = lurch_next_move(model, state, move);
    return move;
}

bool lurch_trial_shows(Trial *trial, Path path, Cause *cause, uint64_t patience) {
    Runner *runner = &trial->runner;
    int next = lurch_trial_script(trial, path, 0);
    lurch_trial_step(trial, START);
    while (next < path.count && runner->ok && !is_shown(trial, *cause)) {
        Pick pick = path.items[next++];
        next = lurch_trial_script(trial, path, next);
        int move = (int)pick.value;
        trial->shown.count = 0;
        if (pick.choice == PICK_LAP)
            lurch_trial_lap(trial);
        else if (lurch_enabled(runner->model, runner->state, move) ||
                 (trial->stand_in && (move = stand_in(trial, move)) >= 0))
            lurch_trial_step(trial, move);
    }
    bool in_a_step = cause->rule == LURCH_INVARIANT || cause->rule == RULE_WITNESS ||
                     (!lurch_rule_ends_path(cause->rule) && cause->rule != LURCH_LEADS_TO);
    if (!is_shown(trial, *cause) && runner->ok && !in_a_step)
        lurch_trial_end(trial, patience);
    const Shown *shown = find_shown(trial, *cause);
    if (shown)
        *cause = shown->cause;
    return shown != NULL;
}
