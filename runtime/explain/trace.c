/* Tells a path in the chart's own names, by running it with notes on. The lines of each step come
 * from the core. Steps that a replay would take by itself, to drain the queues, are then left out
 * of the trace, so that it is normally only events and waits. */
#include "explain/entry.h"

#include <math.h>

enum { MOST_NOTES = 16, MOST_EFFECTS = 64 }; /* in one step, as a livelock has no end of them */

/* What is known of a step beside what the report shows. */
typedef struct {
    int move;
    const char *line; /* NULL for a step that a replay can take unasked */
    bool races;       /* it needs a race, and so has `@race` before its line */
    bool in_turn;     /* it is the one that a replay would take */
    int watcher;      /* as in LurchEvent, if it takes one */
} StepLine;

static void add_once(Strings *strings, const char *text) {
    EACH (known, *strings)
        if (strcmp(*known, text) == 0)
            return;
    PUSH(*strings, text);
}

typedef struct {
    int tag;
    double number;
} Value;

static Value watch_value(const LurchModel *model, const LurchState *state, const LurchWatch *watch,
                         int element) {
    Value value = {watch->fixed_tag, watch->fixed_number};
    if (watch->tag >= 0)
        value.tag = (int)lurch_value(model, state, watch->tag, element);
    if (watch->number >= 0)
        value.number = lurch_value(model, state, watch->number, element);
    if (value.tag != LURCH_TAG_NUMBER && value.tag != LURCH_TAG_BOOLEAN)
        value.number = 0;
    return value;
}

static const char *value_text(const LurchModel *model, Value value) {
    if (value.tag == LURCH_TAG_BOOLEAN)
        return value.number != 0 ? "true" : "false";
    if (value.tag != LURCH_TAG_NUMBER)
        return value.tag < model->atoms.count ? model->atoms.items[value.tag] : "?";
    if (!isfinite(value.number))
        return isnan(value.number) ? "NaN" : value.number > 0 ? "Infinity" : "-Infinity";
    const char *text = lurch_format("%.15g", value.number);
    return strtod(text, NULL) == value.number ? text : lurch_format("%.17g", value.number);
}

static void tell_changes(Step *step, const Runner *runner, const LurchState *before, bool all) {
    const LurchModel *model = runner->model;
    EACH (watch, model->watches)
        for (int i = 0; i < MAX(watch->length, 1); i++) {
            Value old = watch_value(model, before, watch, i);
            Value now = watch_value(model, runner->state, watch, i);
            bool same = old.number == now.number || (isnan(old.number) && isnan(now.number));
            if (!all && old.tag == now.tag && same)
                continue;
            const char *name = watch->length ? lurch_format("%s[%d]", watch->name, i) : watch->name;
            PUSH(step->changes, (Change){name, value_text(model, now)});
        }
}

/* `claim` is as for lurch_trace_of. */
static void tell_effects(Step *step, const Runner *runner, int claim) {
    EACH (note, runner->notes) {
        if (note->choice != LURCH_TOLD)
            continue;
        const LurchTelling *telling = &runner->model->tellings.items[note->value];
        if (telling->claim < 0 && step->effects.count < MOST_EFFECTS)
            PUSH(step->effects, telling->text);
        else if (telling->claim >= 0 && (claim == telling->claim || claim == EVERY_CLAIM))
            add_once(&step->notes, telling->text);
    }
}

/* Returns the first event taken, or NULL. */
static const LurchEvent *tell_notes(Step *step, const Runner *runner) {
    const LurchEvent *first = NULL, *last = NULL;
    EACH (note, runner->notes) {
        if (note->choice == LURCH_FIRED)
            lurch_numbers_include(&step->fired, (int)note->value);
        if (note->choice == LURCH_TOOK && note->value >= 0 &&
            note->value < runner->model->events.count)
            last = &runner->model->events.items[note->value];
        first = first ? first : last;
        if (step->notes.count >= MOST_NOTES)
            continue;
        if (note->choice == LURCH_DROPPED && last)
            add_once(&step->notes, lurch_format("'%s' is dropped", last->name));
        if (note->choice == LURCH_COMPETED)
            add_once(&step->notes, "transitions competed, which Qt and SCION may settle otherwise");
    }
    return first;
}

static void tell_guesses(Trace *trace, Step *step, const Runner *runner) {
    const LurchModel *model = runner->model;
    EACH (pick, runner->made) {
        const LurchChoice *choice = pick->choice >= 0 ? &model->choices.items[pick->choice] : NULL;
        if (choice && choice->kind == LURCH_CHOICE_RACE) {
            add_once(&trace->assumed, lurch_format("a race: %s", choice->text));
            add_once(&step->notes, lurch_format("race: %s", choice->text));
        } else if (choice && choice->guessed) {
            add_once(&trace->assumed,
                     lurch_format("%s = %s", choice->text, VALUE_TEXT(model, *pick)));
        }
    }
}

/* The lines that the core prints for the step. It sets `passed` to the milliseconds that took. */
static Strings lines_of(const Runner *runner, int move, const LurchState *before, double *passed) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out)
        *passed = lurch_print_step(out, runner, move, runner->model->deadline(before));
    if (!out || fclose(out) != 0)
        lurch_fail("out of memory");
    Strings lines = {0};
    for (char *rest, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        PUSH(lines, lurch_format("%s", line));
    free(text);
    return lines;
}

static void tell_step(Trace *trace, Step *step, StepLine *own, const Runner *runner,
                      const LurchState *before) {
    int move = own->move;
    const LurchModel *model = runner->model;
    const LurchEvent *event = tell_notes(step, runner);
    double passed = 0;
    Strings lines = lines_of(runner, move, before, &passed);
    own->races = lines.count > 0 && strcmp(lines.items[0], "@race") == 0;
    if (own->races)
        lines = (Strings){lines.items + 1, lines.count - 1, 0};
    for (int i = move != START; i < lines.count; i++)
        PUSH(step->choices, lines.items[i]);
    tell_guesses(trace, step, runner);
    tell_changes(step, runner, before, move == START);
    step->active = lurch_active_atoms(model, runner->state);
    step->milliseconds += passed;
    step->label = "start";
    if (move == START || lines.count == 0)
        return;
    bool timer = model->moves.items[move].kind == LURCH_MOVE_TIMER;
    bool take = model->moves.items[move].kind == LURCH_MOVE_TAKE;
    own->watcher = event && timer ? event->watcher : 0;
    step->label = own->watcher ? event->name
                  : event && (take || timer)
                      ? lurch_format("%s (%s)", event->name, take ? "queued" : "timer")
                  : passed > 0 ? (timer ? "(timer)" : "(wait)")
                               : lines.items[0];
    if (event && timer && event->state >= 0)
        PUSH(step->notes, lurch_format("armed in '%s', line %d",
                                       lurch_state_name(model, event->state), event->at.line));
    own->line = passed > 0 || own->races || !(take || timer) ? lines.items[0] : NULL;
}

/* A run of steps from the queues is spelt out whole if a replay would not take it unasked, or
 * if a race follows it. So is all of a lap that starts in such a run or at a race, as it must end
 * in the middle of a run too. */
static void write_lines(Trace *trace, const StepLine *own, const LurchModel *model) {
    const Step *steps = trace->steps.items;
    bool spelt = false, lap_spelt = false;
    for (int i = 0; i < trace->steps.count; i++) {
        if (steps[i].starts_lap) {
            PUSH(trace->lines, "@lap");
            lap_spelt = !own[i].line || own[i].races;
        }
        if (own[i].races)
            PUSH(trace->lines, "@race");
        if (own[i].line)
            PUSH(trace->lines, own[i].line);
        else if (spelt)
            PUSH(trace->lines, model->moves.items[own[i].move].line);
        EACH (line, steps[i].choices)
            PUSH(trace->lines, *line);
        if (own[i].line || i == 0) {
            spelt = lap_spelt;
            int next = i + 1;
            for (; next < trace->steps.count && !own[next].line; next++)
                spelt |= !own[next].in_turn || steps[next].starts_lap;
            spelt |= next < trace->steps.count && own[next].races;
        }
    }
}

/* The timer of another requirement is a mere wait here. It needs no step of its own if no time has
 * passed, or if more passes next. */
static void hide_other_watchers(Trace *trace, const StepLine *own, const LurchModel *model,
                                int claim) {
    Step *steps = trace->steps.items;
    int kept = 1;
    for (int i = 1; i < trace->steps.count; i++) {
        bool is_other = own[i].watcher && claim != EVERY_CLAIM && own[i].watcher != claim + 1;
        trace->times_out |= own[i].watcher && !is_other;
        if (is_other)
            steps[i].label = "(wait)";
        if (is_other && !steps[i].choices.count && !steps[i].notes.count &&
            i + 1 < trace->steps.count && !steps[i + 1].starts_lap) {
            LurchMoveKind next = model->moves.items[own[i + 1].move].kind;
            if (steps[i].milliseconds == steps[kept - 1].milliseconds || next == LURCH_MOVE_WAIT ||
                next == LURCH_MOVE_TIMER) {
                steps[i + 1].starts_lap = steps[i].starts_lap;
                continue;
            }
        }
        steps[kept++] = steps[i];
    }
    trace->steps.count = kept;
}

/* Takes the idle guesses out of the choices that the last step made. */
static void drop_idle(Trace *trace, Path *made, const bool *idle) {
    int kept = 0;
    EACH (pick, *made)
        if (!idle || pick->choice < 0 || !idle[pick->choice])
            made->items[kept++] = *pick;
    trace->has_idle_guesses |= kept < made->count;
    made->count = kept;
}

Trace lurch_trace_of(Trial *trial, Pruned pruned, int claim) {
    Path path = pruned.path;
    Runner *runner = &trial->runner;
    LurchState *before = NEW_STATE(runner->model);
    StepLine *lines = NEW(StepLine, path.count + 1), *own = lines;
    Trace trace = {0};
    Step step = {0};
    own->move = START;
    runner->run.logs = true;
    for (int next = 0;; own++) {
        next = lurch_trial_script(trial, path, next);
        memcpy(before, runner->state, runner->model->layout.size);
        runner->notes.count = runner->made.count = 0;
        lurch_step(runner, own->move);
        drop_idle(&trace, &runner->made, pruned.idle);
        tell_effects(&step, runner, claim);
        tell_step(&trace, &step, own, runner, before);
        PUSH(trace.steps, step);
        step = (Step){.milliseconds = step.milliseconds};
        for (; next < path.count && path.items[next].choice == PICK_LAP; next++)
            step.starts_lap = true;
        if (next >= path.count)
            break;
        own[1].move = (int)path.items[next++].value;
        own[1].in_turn = own[1].move == lurch_drain_move(runner, own->line ? -1 : own->move);
    }
    runner->run.logs = false;
    write_lines(&trace, lines, runner->model);
    hide_other_watchers(&trace, lines, runner->model, claim);
    lurch_release(lines);
    lurch_release(before);
    return trace;
}
