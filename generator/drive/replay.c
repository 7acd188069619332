#include "drive/replay.h"

#include "base/map.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { LABELS_SHOWN = 12 };

/* So that a decimal fraction which a double holds just short still makes a whole unit. */
static const double ROUNDING_SLACK = 1e-6;

typedef struct {
    const Model *model;
    Map moves, choices;
    double carried;
} Replay;

static Replay replay_begin(const Model *model) {
    Replay replay = {.model = model};
    EACH (move, model->moves)
        map_put(&replay.moves, move.line, &model->moves.items[move_at]);
    EACH (choice, model->choices)
        if (choice.kind == LURCH_CHOICE_GUESS || choice.kind == LURCH_CHOICE_DETAIL)
            map_put(&replay.choices, choice.name, &model->choices.items[choice_at]);
    return replay;
}

static const char *move_spell(const Replay *replay, const TraceLine *line) {
    const Move *move = map_get(&replay->moves, line->text);
    if (!move)
        fail_at(line->at, "the model has no move '%s'", line->text);
    return string_format("move %d", (int)(move - replay->model->moves.items));
}

/* What is less than one of the model's units is carried over to the next wait. */
static const char *wait_spell(Replay *replay, const TraceLine *line) {
    double units = line->duration * replay->model->time_scale + replay->carried;
    if (units > (double)INTEGER_LIMIT)
        fail_at(line->at, "this wait is too long");
    int64_t whole = (int64_t)(units + ROUNDING_SLACK);
    replay->carried = units - (double)whole;
    return string_format("wait %" PRId64, whole);
}

static int64_t label_find(const Choice *choice, const TraceLine *line) {
    EACH (label, choice->labels)
        if (string_equal(label, line->value))
            return label_at;
    Names shown = choice->labels;
    shown.count = shown.count < LABELS_SHOWN ? shown.count : LABELS_SHOWN;
    fail_at(line->at, "'%s' cannot be %s; its values are %s%s", choice->name, line->value,
            names_join(shown, ", "), shown.count < choice->labels.count ? ", ..." : "");
}

static int64_t number_find(const Choice *choice, const TraceLine *line) {
    char *end;
    errno = 0;
    int64_t number = strtoll(line->value, &end, 10);
    int64_t lowest = choice->is_any ? -INTEGER_LIMIT : choice->offset;
    if (errno || end == line->value || *end || number < lowest || number > INTEGER_LIMIT)
        fail_at(line->at, "'%s' cannot be %s; it is a whole number from %" PRId64, choice->name,
                line->value, lowest);
    return number - choice->offset;
}

static const char *choice_spell(const Replay *replay, const TraceLine *line) {
    const Choice *choice = map_get(&replay->choices, line->name);
    if (!choice)
        fail_at(line->at, "the model has no %s named '%s'", line->guess ? "guess" : "choice",
                line->name);
    return string_format("choice %d %" PRId64, (int)(choice - replay->model->choices.items),
                         choice->labels.count ? label_find(choice, line)
                                              : number_find(choice, line));
}

static const char *line_spell(Replay *replay, const TraceLine *line) {
    switch (line->kind) {
    case TRACE_WAIT: return wait_spell(replay, line);
    case TRACE_CHOICE: return choice_spell(replay, line);
    case TRACE_LAP: return "lap";
    case TRACE_RACE:
        if (!replay->model->allows_races)
            fail_at(line->at, "this trace has a race, and the setting `races 0` allows none");
        return "race";
    case TRACE_EVENT:
    case TRACE_MOVE: break;
    }
    return move_spell(replay, line);
}

Text replay_script(const Model *model, Trace trace) {
    Replay replay = replay_begin(model);
    Text script = {0};
    EACH (line, trace)
        text_print(&script, "%d %s\n", line.at.line, line_spell(&replay, &line));
    return script;
}
