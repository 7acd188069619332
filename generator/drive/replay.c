#include "drive/replay.h"

#include "base/map.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { LABELS_SHOWN = 12 };

typedef struct {
    const Model *model;
    Map moves, choices;
} Index;

static Index index_make(const Model *model) {
    Index index = {.model = model};
    EACH (move, model->moves)
        map_put(&index.moves, move.line, &model->moves.items[move_at]);
    EACH (choice, model->choices)
        if (choice.kind == LURCH_CHOICE_GUESS || choice.kind == LURCH_CHOICE_DETAIL)
            map_put(&index.choices, choice.name, &model->choices.items[choice_at]);
    return index;
}

static const char *move_spell(const Index *index, const TraceLine *line) {
    const Move *move = map_get(&index->moves, line->text);
    if (!move)
        fail_at(line->at, "the model has no move '%s'", line->text);
    return string_format("move %d", (int)(move - index->model->moves.items));
}

static const char *wait_spell(const Model *model, const TraceLine *line) {
    if (line->milliseconds > INTEGER_LIMIT / model->time_scale)
        fail_at(line->at, "this wait is too long");
    return string_format("wait %" PRId64, line->milliseconds * model->time_scale);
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
    if (errno || end == line->value || *end || number < choice->offset || number > INTEGER_LIMIT)
        fail_at(line->at, "'%s' cannot be %s; it is a whole number from %" PRId64, choice->name,
                line->value, choice->offset);
    return number - choice->offset;
}

static const char *choice_spell(const Index *index, const TraceLine *line) {
    const Choice *choice = map_get(&index->choices, line->name);
    if (!choice)
        fail_at(line->at, "the model has no %s named '%s'", line->guess ? "guess" : "choice",
                line->name);
    return string_format("choice %d %" PRId64, (int)(choice - index->model->choices.items),
                         choice->labels.count ? label_find(choice, line)
                                              : number_find(choice, line));
}

static const char *line_spell(const Index *index, const TraceLine *line) {
    switch (line->kind) {
    case TRACE_WAIT: return wait_spell(index->model, line);
    case TRACE_CHOICE: return choice_spell(index, line);
    case TRACE_LAP: return "lap";
    default: return move_spell(index, line);
    }
}

Text replay_script(const Model *model, Trace trace) {
    Index index = index_make(model);
    Text script = {0};
    EACH (line, trace)
        text_print(&script, "%d %s\n", line.at.line, line_spell(&index, &line));
    return script;
}
