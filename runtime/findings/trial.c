#include "findings/trial.h"

#include "findings/automaton.h"
#include "findings/recovery.h"

/* A step may make hundreds of choices, so the script's values for each one are linked in a list. */
static void script_link(Trial *trial) {
    const Pick *picks = trial->script.items;
    trial->later.count = 0;
    EACH (pick, trial->script) {
        PUSH(trial->later, -1);
        if (pick->choice >= 0)
            trial->earliest[pick->choice] = -1;
    }
    for (int i = trial->script.count - 1; i >= 0; i--)
        if (picks[i].choice >= 0) {
            trial->later.items[i] = trial->earliest[picks[i].choice];
            trial->earliest[picks[i].choice] = i;
        }
}

static int64_t choose_by_script(Runner *runner, int choice, const int *options, int64_t count) {
    Trial *trial = (Trial *)runner;
    Pick *picks = trial->script.items;
    if (trial->later.count != trial->script.count)
        script_link(trial);
    /* The head of a list may be left from an earlier script, and then points at another choice. */
    for (int *link = &trial->earliest[choice];
         *link >= 0 && *link < trial->script.count && picks[*link].choice == choice;
         link = &trial->later.items[*link]) {
        int64_t place = lurch_place_of(picks[*link].value - runner->lowest, options, count);
        if (place >= 0) {
            picks[*link].choice = PICK_USED;
            *link = trial->later.items[*link];
            return place;
        }
    }
    return lurch_choose_as_usual(runner, choice, options, count);
}

void lurch_trial_init(Trial *trial, const LurchModel *model) {
    *trial = (Trial){.earliest = NEW(int, model->choices.count),
                     .lap_state = NEW_STATE(model),
                     .lap_words = NEW(Numbers, model->obligations.count)};
    lurch_runner_init(&trial->runner, model);
    lurch_monitor_init(&trial->monitor, model);
    lurch_lookahead_init(&trial->ahead, model);
    trial->runner.chooser = choose_by_script;
}

int lurch_trial_script(Trial *trial, Path path, int first) {
    trial->script.count = trial->later.count = 0;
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
    if (!trial->sound || model->obligations.count == 0 || trial->omits & TEST_OBLIGATIONS)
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
    int stuck = trial->omits & TEST_STUCK ? STUCK_NOT : lurch_stuck(&trial->ahead, state, patience);
    if (stuck != STUCK_NOT)
        show(trial, lurch_cause_of_stuck(&trial->ahead, stuck, state, &trial->active));
    for (int i = 0; i < model->obligations.count && !(trial->omits & TEST_OBLIGATIONS); i++)
        if (lurch_trial_lap_breaks(trial, i) || lurch_monitor_stops(&trial->monitor, i, state))
            show(trial, lurch_cause_of_fault(model, model->obligations.items[i].fault, state));
    EACH (claim, model->index->recoverables)
        if (!(trial->omits & TEST_RECOVERY) &&
            lurch_cannot_recover(&trial->ahead, state, *claim, MIN(patience, THOROUGH_EFFORT)))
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

int lurch_trial_begin(Trial *trial, Path path) {
    int next = lurch_trial_script(trial, path, 0);
    lurch_trial_step(trial, START);
    return next;
}

int lurch_trial_advance(Trial *trial, Path path, int next) {
    Pick pick = path.items[next];
    next = lurch_trial_script(trial, path, next + 1);
    int move = (int)pick.value;
    trial->shown.count = 0;
    if (pick.choice == PICK_LAP) {
        lurch_trial_lap(trial);
        return next;
    }
    if (!lurch_enabled(trial->runner.model, trial->runner.state, move)) {
        trial->met_disabled = true;
        move = trial->stand_in ? stand_in(trial, move) : -1;
    }
    if (move >= 0)
        lurch_trial_step(trial, move);
    return next;
}

bool lurch_trial_shows(Trial *trial, Path path, Cause *cause, uint64_t patience) {
    return lurch_trial_finish(trial, path, lurch_trial_begin(trial, path), cause, patience);
}

bool lurch_trial_finish(Trial *trial, Path path, int next, Cause *cause, uint64_t patience) {
    Runner *runner = &trial->runner;
    while (next < path.count && runner->ok && !is_shown(trial, *cause))
        next = lurch_trial_advance(trial, path, next);
    bool in_a_step = cause->rule == LURCH_INVARIANT || cause->rule == RULE_WITNESS ||
                     (!lurch_rule_ends_path(cause->rule) && cause->rule != LURCH_LEADS_TO);
    if (!is_shown(trial, *cause) && runner->ok && !in_a_step)
        lurch_trial_end(trial, patience);
    const Shown *shown = find_shown(trial, *cause);
    if (shown)
        *cause = shown->cause;
    return shown != NULL;
}

unsigned lurch_tests_needless(const LurchModel *model, Cause cause) {
    unsigned needless = TEST_STUCK | TEST_OBLIGATIONS | TEST_RECOVERY;
    if (lurch_cause_is_deadlock(cause) || cause.rule == LURCH_LIVELOCK)
        needless &= ~TEST_STUCK;
    if (cause.rule == LURCH_UNRECOVERABLE)
        needless &= ~TEST_RECOVERY;
    EACH (obligation, model->obligations)
        if (cause.rule != RULE_WITNESS && cause.subject == obligation->fault)
            needless &= ~TEST_OBLIGATIONS;
    return needless;
}
