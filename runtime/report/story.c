#include "report/story.h"

#include <math.h>

enum { MOST_NOTES = 16 }; /* in one scene, as a livelock has no end of them */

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

static void tell_changes(Scene *scene, const Runner *runner, const LurchState *before) {
    const LurchModel *model = runner->model;
    EACH (watch, model->watches)
        for (int i = 0; i < MAX(watch->length, 1); i++) {
            Value old = watch_value(model, before, watch, i);
            Value new = watch_value(model, runner->state, watch, i);
            bool same = old.number == new.number || (isnan(old.number) && isnan(new.number));
            if (scene->move != START && old.tag == new.tag &&same)
                continue;
            const char *name = watch->length ? lurch_format("%s[%d]", watch->name, i) : watch->name;
            PUSH(scene->changes, (Change){name, value_text(model, new)});
        }
}

/* Returns the first event taken, or NULL. */
static const LurchEvent *tell_notes(Scene *scene, const Runner *runner) {
    const LurchEvent *first = NULL, *last = NULL;
    EACH (note, runner->log.notes) {
        if (note->note == LURCH_FIRED)
            lurch_numbers_include(&scene->fired, note->subject);
        if (note->note == LURCH_TOOK && note->subject >= 0 &&
            note->subject < runner->model->events.count)
            last = &runner->model->events.items[note->subject];
        first = first ? first : last;
        if (scene->notes.count >= MOST_NOTES)
            continue;
        if (note->note == LURCH_DROPPED && last)
            add_once(&scene->notes, lurch_format("'%s' is dropped", last->name));
        if (note->note == LURCH_COMPETED)
            add_once(&scene->notes,
                     "transitions competed, which Qt and SCION may settle otherwise");
    }
    return first;
}

/* Returns the payload, with a space before it, or "". */
static const char *tell_choices(Story *story, Scene *scene, const LurchModel *model, Path made) {
    const char *payload = "";
    EACH (pick, made) {
        if (pick->choice < 0)
            continue;
        const LurchChoice *choice = &model->choices.items[pick->choice];
        const char *value = choice->labels
                                ? choice->labels[pick->value]
                                : lurch_format("%jd", (intmax_t)(pick->value + choice->offset));
        if (choice->guessed)
            add_once(&story->assumed, lurch_format("%s = %s", choice->text, value));
        if (choice->kind == LURCH_CHOICE_FIELD) {
            payload = lurch_format("%s%s%s", payload, choice->name, value);
        } else if (choice->kind != LURCH_CHOICE_TIME) {
            const char *verb = choice->kind == LURCH_CHOICE_GUESS ? "guess" : "choose";
            PUSH(scene->choice_lines, lurch_format("@%s %s = %s", verb, choice->name, value));
        }
    }
    const char *end = scene->move == START ? NULL : model->moves.items[scene->move].payload_end;
    end = end ? end : "";
    return *payload || *end ? lurch_format(" %s%s", payload, end) : "";
}

static int64_t time_passed(const Runner *runner, const LurchState *before, LurchMoveKind kind) {
    int64_t deadline = runner->model->deadline(before);
    if (kind == LURCH_MOVE_WAIT || kind == LURCH_MOVE_PASS)
        return deadline - runner->model->deadline(runner->state);
    return kind == LURCH_MOVE_TIMER ? deadline : 0;
}

static void tell_step(Story *story, Scene *scene, const Runner *runner, const LurchState *before) {
    const LurchModel *model = runner->model;
    const LurchEvent *event = tell_notes(scene, runner);
    const char *payload = tell_choices(story, scene, model, runner->tape.made);
    tell_changes(scene, runner, before);
    scene->active = lurch_active_atoms(model, runner->state);
    scene->label = "start";
    if (scene->move == START)
        return;
    const LurchMove *move = &model->moves.items[scene->move];
    double passed = (double)time_passed(runner, before, move->kind) / MAX(model->time_scale, 1);
    scene->milliseconds += passed;
    scene->label = scene->line = lurch_format("%s%s", move->line, payload);
    if (passed > 0) {
        scene->label = move->kind == LURCH_MOVE_TIMER ? "(timer)" : "(wait)";
        scene->line = lurch_format("+%.15g", passed);
    } else if (move->kind == LURCH_MOVE_TAKE || move->kind == LURCH_MOVE_TIMER) {
        scene->line = NULL;
    }
    if (event && move->kind == LURCH_MOVE_TAKE)
        scene->label = lurch_format("%s (queued)", event->name);
    if (event && move->kind == LURCH_MOVE_TIMER) {
        scene->label = lurch_format("%s (timer)", event->name);
        if (event->state >= 0)
            PUSH(scene->notes, lurch_format("armed in '%s', line %d",
                                            lurch_state_name(model, event->state), event->at.line));
    }
}

/* A run of steps from the queues is spelt out whole if a replay would not take it unasked. So is
 * all of a lap that starts in such a run, as it must end in the middle of one too. */
static void write_trace(Story *story, const LurchModel *model) {
    const Scene *scenes = story->scenes.items;
    bool spelt = false, lap_spelt = false;
    for (int i = 0; i < story->scenes.count; i++) {
        if (scenes[i].starts_lap) {
            PUSH(story->trace, "@lap");
            lap_spelt = !scenes[i].line;
        }
        if (scenes[i].line)
            PUSH(story->trace, scenes[i].line);
        else if (spelt)
            PUSH(story->trace, model->moves.items[scenes[i].move].line);
        EACH (line, scenes[i].choice_lines)
            PUSH(story->trace, *line);
        if (scenes[i].line || i == 0) {
            spelt = lap_spelt;
            for (int next = i + 1; next < story->scenes.count && !scenes[next].line; next++)
                spelt |= !scenes[next].in_turn || scenes[next].starts_lap;
        }
    }
}

Story lurch_story_tell(Runner *runner, Path path) {
    Story story = {0};
    LurchState *before = lurch_allocate(runner->model->layout.size);
    runner->run.log = &runner->log;
    Scene scene = {.move = START};
    for (int next = 0;;) {
        next = lurch_runner_script(runner, path, next);
        memcpy(before, runner->state, runner->model->layout.size);
        runner->log.notes.count = runner->tape.made.count = 0;
        lurch_runner_step(runner, scene.move);
        tell_step(&story, &scene, runner, before);
        PUSH(story.scenes, scene);
        bool lap = false;
        for (; next < path.count && path.items[next].choice == PICK_LAP; next++)
            lap = true;
        if (next >= path.count)
            break;
        int in_turn = lurch_drain_move(runner, scene.line ? -1 : scene.move);
        int move = (int)path.items[next++].value;
        scene = (Scene){.milliseconds = scene.milliseconds, .starts_lap = lap, .move = move};
        scene.in_turn = move == in_turn;
    }
    runner->run.log = NULL;
    write_trace(&story, runner->model);
    return story;
}
