/* The two models number their moves and choices differently, but name them alike. So the path is
 * first run on the slice, and written down as *cues*: the line of each move, the event that it
 * took, the time that it let pass, and its choices. The whole model then takes each cue in turn,
 * and in between takes the queued events and fires the timers of the regions that were dropped. A
 * lap is repeated until the whole state repeats too.
 *
 * This can fail, since the whole model may have another tick, or a dropped region may get in the
 * way. It is tried in a few styles. It cannot succeed wrongly, as a trial judges the run. */
#include "slices/follow.h"

enum { MOST_STEPS = 50000, MOST_LAPS = 1000 };

typedef struct {
    const LurchMove *move; /* of the slice, or NULL for its start */
    const char *event;     /* the first that it took, or NULL */
    double milliseconds;
    bool races;
    Path choices; /* as the whole model numbers them */
} Cue;

typedef struct {
    LIST(Cue) cues;
    int lap;        /* the first cue of the lap, or their count */
    bool *is_known; /* for each move of the whole model, whether the slice has it */
} Script;

/* What the dropped regions do at the end of each lap. */
typedef enum { REST_DRAINS, REST_FIRES_TIMER, REST_TAKES_INPUTS, REST_KINDS } Rest;

typedef struct {
    Trial *trial;
    const LurchModel *model;
    const Script *script;
    Runner *scout; /* tries the waits */
    int claim;
    bool rounds_up; /* a wait that the tick does not allow */
    Rest rest;
    int steps;
    double owed; /* the milliseconds that the slice is ahead */
    bool is_shown;
    Cause cause;
} Pursuit;

/* ---- Writing the cues. */

static int64_t value_translate(const LurchChoice *from, const LurchChoice *to, int64_t value) {
    const char *text = lurch_value_text(from, value, (char[24]){0});
    for (int label = 0; to->labels && to->labels[label]; label++)
        if (strcmp(to->labels[label], text) == 0)
            return label;
    return to->labels ? -1 : strtoll(text, NULL, 10) - to->offset;
}

static void pick_translate(Cue *cue, const LurchModel *whole, const LurchModel *slice, Pick pick) {
    const LurchChoice *from = CHOICE(slice, pick);
    cue->races |= from->kind == LURCH_CHOICE_RACE;
    for (int number = 0; from->kind != LURCH_CHOICE_TIME && number < whole->choices.count;
         number++) {
        const LurchChoice *to = &whole->choices.items[number];
        if (to->kind == from->kind && from->text && to->text && strcmp(to->text, from->text) == 0)
            PUSH(cue->choices, (Pick){number, value_translate(from, to, pick.value)});
    }
}

/* Takes a step, and returns the first event that it took, or NULL. */
static const char *step_noting(Trial *trial, int move) {
    Runner *runner = &trial->runner;
    runner->notes.count = 0;
    runner->run.logs = true;
    lurch_trial_step(trial, move);
    runner->run.logs = false;
    EACH (note, runner->notes)
        if (note->choice == LURCH_TOOK && note->value >= 0)
            return runner->model->events.items[note->value].name;
    return NULL;
}

static Cue cue_record(const LurchModel *whole, Trial *trial, int move) {
    Runner *runner = &trial->runner;
    const LurchModel *slice = runner->model;
    int first = move == START ? 0 : runner->made.count;
    int64_t before = move == START ? 0 : slice->deadline(runner->state);
    Cue cue = {move == START ? NULL : &slice->moves.items[move], .event = step_noting(trial, move)};
    if (cue.move && cue.move->kind == LURCH_MOVE_TIMER)
        cue.milliseconds = (double)before / slice->time_scale;
    if (cue.move && cue.move->kind == LURCH_MOVE_WAIT)
        cue.milliseconds = (double)(before - slice->deadline(runner->state)) / slice->time_scale;
    for (int at = first; at < runner->made.count; at++)
        if (runner->made.items[at].choice >= 0)
            pick_translate(&cue, whole, slice, runner->made.items[at]);
    return cue;
}

static int move_named(const LurchModel *model, const char *line) {
    for (int move = 0; move < model->moves.count; move++)
        if (strcmp(model->moves.items[move].line, line) == 0)
            return move;
    return -1;
}

/* A line names its chart only if several have that input, which the slice may not. */
static int move_like(const LurchModel *whole, const LurchMove *wanted) {
    const char *event = strrchr(wanted->line, ' ');
    int same = move_named(whole, wanted->line);
    for (int move = 0; same < 0 && !event && move < whole->moves.count; move++) {
        const LurchMove *about = &whole->moves.items[move];
        const char *last = strrchr(about->line, ' ');
        if (about->kind == wanted->kind && about->machine == wanted->machine && last &&
            strcmp(last + 1, wanted->line) == 0)
            return move;
    }
    return same;
}

static Script script_write(const LurchModel *whole, Trial *slice, Path path) {
    Script script = {.lap = -1, .is_known = NEW(bool, whole->moves.count)};
    int next = lurch_trial_script(slice, path, 0);
    Cue start = cue_record(whole, slice, START);
    PUSH(script.cues, start);
    while (next < path.count && slice->runner.ok) {
        Pick pick = path.items[next];
        next = lurch_trial_script(slice, path, next + 1);
        if (pick.choice == PICK_LAP) {
            script.lap = script.cues.count;
        } else {
            Cue cue = cue_record(whole, slice, (int)pick.value);
            PUSH(script.cues, cue);
        }
    }
    script.lap = script.lap < 0 ? script.cues.count : script.lap;
    EACH (move, slice->runner.model->moves)
        if (move_like(whole, move) >= 0)
            script.is_known[move_like(whole, move)] = true;
    return script;
}

/* ---- Steps of the whole model. */

static const LurchState *state_of(const Pursuit *pursuit) {
    return pursuit->trial->runner.state;
}

static bool goes_on(const Pursuit *pursuit) {
    return pursuit->trial->runner.ok && !pursuit->is_shown && pursuit->steps < MOST_STEPS;
}

static bool can_take(const Pursuit *pursuit, int move) {
    return goes_on(pursuit) && lurch_enabled(pursuit->model, state_of(pursuit), move);
}

static void shown_note(Pursuit *pursuit) {
    const Trial *trial = pursuit->trial;
    const LurchModel *model = pursuit->model;
    EACH (shown, trial->shown)
        if (!pursuit->is_shown && lurch_cause_claim(model, shown->cause) == pursuit->claim) {
            pursuit->is_shown = true;
            pursuit->cause = shown->cause;
        }
    if (lurch_claim_is_goal(&model->claims.items[pursuit->claim]) && trial->sound &&
        model->holds(state_of(pursuit), pursuit->claim)) {
        pursuit->is_shown = true;
        pursuit->cause = lurch_cause_of_witness(pursuit->claim);
        pursuit->cause.guessed = trial->runner.guessed;
    }
}

/* Returns the first event that it took, or NULL. */
static const char *step_take(Pursuit *pursuit, int move, Path choices) {
    lurch_trial_script(pursuit->trial, choices, 0);
    const char *event = step_noting(pursuit->trial, move);
    pursuit->steps++;
    shown_note(pursuit);
    return event;
}

static int enabled_of_kind(const Pursuit *pursuit, LurchMoveKind kind) {
    const LurchModel *model = pursuit->model;
    for (int move = -1;
         goes_on(pursuit) && (move = lurch_next_move(model, state_of(pursuit), move)) >= 0;)
        if (model->moves.items[move].kind == kind)
            return move;
    return -1;
}

static void queues_drain(Pursuit *pursuit) {
    for (int move; (move = enabled_of_kind(pursuit, LURCH_MOVE_TAKE)) >= 0;)
        step_take(pursuit, move, (Path){0});
}

static double time_to_deadline(const Pursuit *pursuit, const LurchState *state) {
    return (double)pursuit->model->deadline(state) / pursuit->model->time_scale;
}

static void dropped_inputs_take(Pursuit *pursuit) {
    for (int move = 0; move < pursuit->model->moves.count; move++)
        if (pursuit->model->moves.items[move].kind == LURCH_MOVE_INPUT &&
            !pursuit->script->is_known[move] && can_take(pursuit, move)) {
            step_take(pursuit, move, (Path){0});
            queues_drain(pursuit);
        }
}

/* Time stands still while an answer is due, which a dropped region may be waiting for. */
static bool timer_can_fire(Pursuit *pursuit) {
    int timer = pursuit->model->index->timer;
    for (int tries = 0; tries < 4 && goes_on(pursuit) && !can_take(pursuit, timer) &&
                        time_to_deadline(pursuit, state_of(pursuit)) >= 0;
         tries++)
        dropped_inputs_take(pursuit);
    return can_take(pursuit, timer);
}

static const char *timer_fire(Pursuit *pursuit, Path choices) {
    pursuit->owed -= time_to_deadline(pursuit, state_of(pursuit));
    return step_take(pursuit, pursuit->model->index->timer, choices);
}

/* Takes the wait that comes nearest to what is owed, from the side that the style asks for. */
static void wait_take(Pursuit *pursuit) {
    int move = enabled_of_kind(pursuit, LURCH_MOVE_WAIT);
    Runner *scout = pursuit->scout;
    double left = time_to_deadline(pursuit, state_of(pursuit)), best = 0;
    Pick pick = {0};
    for (scout->outcomes = 0; move >= 0 && lurch_next_outcome(scout, state_of(pursuit), move);) {
        double length = left - time_to_deadline(pursuit, scout->state);
        if (pursuit->rounds_up ? best < pursuit->owed && length > best
                               : length <= pursuit->owed && length > best) {
            best = length;
            pick = scout->made.items[scout->made.count - 1];
        }
    }
    if (best > 0)
        step_take(pursuit, move, (Path){&pick, 1, 1});
    pursuit->owed -= best;
}

/* Lets the time pass that is owed. A timer that is due at its very end fires only if `to_the_end`.
 */
static void time_pass(Pursuit *pursuit, bool to_the_end) {
    for (;;) {
        queues_drain(pursuit);
        double left = time_to_deadline(pursuit, state_of(pursuit));
        if (left < 0 || left > pursuit->owed || (left == pursuit->owed && !to_the_end) ||
            !timer_can_fire(pursuit))
            break;
        timer_fire(pursuit, (Path){0});
    }
    if (pursuit->owed > 0)
        wait_take(pursuit);
}

/* ---- Taking the cues. */

static bool is_event(const char *taken, const Cue *cue) {
    return taken && strcmp(taken, cue->event) == 0;
}

static bool timer_follow(Pursuit *pursuit, const Cue *cue) {
    for (;;) {
        if (!cue->races)
            queues_drain(pursuit);
        if (!timer_can_fire(pursuit))
            return false;
        if (is_event(timer_fire(pursuit, cue->choices), cue))
            break;
    }
    pursuit->owed = 0;
    return true;
}

/* The slice's own alarm takes no event, and is known only by its time. */
static void alarm_follow(Pursuit *pursuit) {
    int timer = pursuit->model->index->timer;
    time_pass(pursuit, false);
    if (can_take(pursuit, timer) && time_to_deadline(pursuit, state_of(pursuit)) <= pursuit->owed)
        timer_fire(pursuit, (Path){0});
}

static bool input_follow(Pursuit *pursuit, const Cue *cue) {
    int move = move_like(pursuit->model, cue->move);
    if (!cue->races) {
        queues_drain(pursuit);
        while (time_to_deadline(pursuit, state_of(pursuit)) == 0 && !can_take(pursuit, move) &&
               timer_can_fire(pursuit)) {
            timer_fire(pursuit, (Path){0});
            queues_drain(pursuit);
        }
    }
    if (!can_take(pursuit, move))
        return false;
    step_take(pursuit, move, cue->choices);
    return true;
}

static bool cue_follow(Pursuit *pursuit, const Cue *cue) {
    pursuit->owed += cue->milliseconds;
    switch (cue->move->kind) {
    case LURCH_MOVE_INPUT: return input_follow(pursuit, cue);
    case LURCH_MOVE_TAKE:
        for (int move = move_like(pursuit->model, cue->move);
             cue->event && can_take(pursuit, move);)
            if (is_event(step_take(pursuit, move, cue->choices), cue))
                return true;
        return !cue->event;
    case LURCH_MOVE_TIMER:
        if (cue->event)
            return timer_follow(pursuit, cue);
        alarm_follow(pursuit);
        break;
    case LURCH_MOVE_WAIT: time_pass(pursuit, true); break;
    case LURCH_MOVE_PASS:
    case LURCH_MOVE_TRANSITION: break;
    }
    return true;
}

static bool cues_follow(Pursuit *pursuit, int first, int end) {
    for (int at = first; at < end && goes_on(pursuit); at++)
        if (!cue_follow(pursuit, &pursuit->script->cues.items[at]))
            return false;
    return goes_on(pursuit);
}

/* A run that stops in the slice has an empty lap, in which only the dropped regions move. */
static bool lap_follow(Pursuit *pursuit) {
    const Script *script = pursuit->script;
    if (!cues_follow(pursuit, script->lap, script->cues.count))
        return false;
    if (pursuit->rest != REST_DRAINS || script->lap == script->cues.count)
        queues_drain(pursuit);
    if (pursuit->rest == REST_TAKES_INPUTS)
        dropped_inputs_take(pursuit);
    if (pursuit->rest != REST_DRAINS && timer_can_fire(pursuit))
        timer_fire(pursuit, (Path){0});
    pursuit->owed = 0;
    return goes_on(pursuit);
}

static void end_judge(Pursuit *pursuit, uint64_t patience) {
    if (!goes_on(pursuit))
        return;
    lurch_trial_end(pursuit->trial, patience);
    shown_note(pursuit);
}

static void laps_follow(Pursuit *pursuit) {
    StateSet seen = {.model = pursuit->model};
    int period = 0;
    for (int laps = 0; !period && laps < MOST_LAPS; laps++) {
        period = laps - lurch_set_add(&seen, state_of(pursuit));
        if (!period && !lap_follow(pursuit))
            break;
    }
    lurch_set_release(&seen);
    end_judge(pursuit, QUICK_EFFORT);
    if (!period || !goes_on(pursuit))
        return;
    lurch_trial_lap(pursuit->trial);
    while (period-- > 0 && lap_follow(pursuit)) {
    }
    end_judge(pursuit, QUICK_EFFORT);
}

static void pursue(Pursuit *pursuit) {
    const Script *script = pursuit->script;
    LurchClaimKind kind = pursuit->model->claims.items[pursuit->claim].kind;
    step_take(pursuit, START, script->cues.items[0].choices);
    if (!cues_follow(pursuit, 1, script->lap))
        return;
    if (kind == LURCH_CLAIM_LEADS_TO || kind == LURCH_CLAIM_LTL)
        laps_follow(pursuit);
    else if (kind == LURCH_CLAIM_RECOVERABLE && pursuit->rest == REST_DRAINS && !pursuit->rounds_up)
        end_judge(pursuit, THOROUGH_EFFORT);
}

bool lurch_follow(Trial *whole, Trial *slice, Path path, int claim, Finding *found) {
    const LurchModel *model = whole->runner.model;
    Script script = script_write(model, slice, path);
    Runner scout;
    lurch_runner_init(&scout, model);
    for (int style = 0; style < 2 * REST_KINDS; style++) {
        Pursuit pursuit = {
            whole, model, &script, &scout, claim, style % 2, .rest = (Rest)(style / 2)};
        pursue(&pursuit);
        if (!pursuit.is_shown)
            continue;
        found->cause = pursuit.cause;
        lurch_path_append(&found->path, whole->runner.made, 0, whole->runner.made.count);
        return true;
    }
    return false;
}
