#include "read/ids.h"

/* Each inclusion of a file has its own Source. No id holds a control character. */
static const char *scoped_key(const char *id, const Source *source) {
    return string_format("%s\1%p", id, (const void *)source);
}

static void namesake_add(Reader *reader, const char *key, State *state) {
    if (!map_get(&reader->namesakes, key))
        map_put(&reader->namesakes, key, NEW(States));
    States *states = map_get(&reader->namesakes, key);
    PUSH(*states, state);
}

static void repeat_record(Reader *reader, State *state) {
    const char *id = state->id;
    if (!map_get(&reader->namesakes, id)) {
        State *first = map_get(&reader->chart->state_by_id, id);
        reader_note(reader, state->at,
                    "several states have the id '%s'; the later ones are shown as '%s@LINE'", id,
                    id);
        namesake_add(reader, id, first);
        namesake_add(reader, scoped_key(id, first->at.source), first);
    }
    namesake_add(reader, id, state);
    namesake_add(reader, scoped_key(id, state->at.source), state);
}

static const char *kind_name(const State *state) {
    if (state_is_history(state))
        return "history";
    if (state->kind == STATE_FINAL)
        return "final";
    return state->kind == STATE_PARALLEL ? "parallel" : "state";
}

static void id_make_up(Chart *chart, State *state) {
    const char *id =
        string_format("%s@%d", state->id ? state->id : kind_name(state), state->at.line);
    while (map_get(&chart->state_by_id, id))
        id = string_format("%s-%d", id, state->number);
    state->id = id;
    map_put(&chart->state_by_id, id, state);
}

void ids_assign(Reader *reader) {
    Chart *chart = reader->chart;
    EACH (state, chart->states)
        if (state->parent && state->id && !map_get(&chart->state_by_id, state->id))
            map_put(&chart->state_by_id, state->id, state);
    EACH (state, chart->states) {
        if (!state->parent || (state->id && map_get(&chart->state_by_id, state->id) == state))
            continue;
        if (state->id)
            repeat_record(reader, state);
        id_make_up(chart, state);
    }
}

static _Noreturn void ambiguity_fail(const char *id, Location at, const States *states) {
    Location first = states->items[0]->at;
    Location second = states->items[1]->at;
    if (first.source == at.source && second.source == at.source)
        fail_at(at, "'%s' is ambiguous: it is the id of the states on lines %d and %d", id,
                first.line, second.line);
    fail_at(at, "'%s' is ambiguous: it is the id of the states at %s:%d and %s:%d", id,
            first.source->path, first.line, second.source->path, second.line);
}

void id_require_unique(const Reader *reader, const char *id, Location at) {
    const States *states = map_get(&reader->namesakes, id);
    if (states)
        ambiguity_fail(id, at, states);
}

State *id_find(const Reader *reader, const char *id, Location at) {
    const States *all = map_get(&reader->namesakes, id);
    if (!all) {
        State *state = map_get(&reader->chart->state_by_id, id);
        return state ? state : map_get(&reader->id_aliases, id);
    }
    const States *near = map_get(&reader->namesakes, scoped_key(id, at.source));
    if (!near || near->count > 1)
        ambiguity_fail(id, at, near ? near : all);
    return near->items[0];
}
