#include "emit/identifiers.h"

#include "base/map.h"

#include <inttypes.h>

enum { LONGEST_STEM = 40 };

static bool is_alphanumeric(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9');
}

/* Never has two `_` in a row, which leaves them to mark a repeat. */
static const char *stem_make(const char *prefix, const char *name) {
    Text stem = {0};
    text_print(&stem, "%s", prefix);
    bool gap = true;
    for (; *name && stem.length < LONGEST_STEM; name++) {
        if (is_alphanumeric(*name))
            text_print(&stem, "%s%c", gap ? "_" : "", *name);
        gap = !is_alphanumeric(*name);
    }
    return string_equal(stem.bytes, prefix) ? string_format("%s_unnamed", prefix) : stem.bytes;
}

static const char *identifier_make(Map *uses, const char *prefix, const char *name) {
    const char *stem = stem_make(prefix, name ? name : "");
    int *count = map_get(uses, stem);
    if (!count)
        map_put(uses, stem, count = NEW(int));
    return ++*count == 1 ? stem : string_format("%s__%d", stem, *count);
}

static void value_name(Numbers *states, int value, int state) {
    while (states->count <= value)
        PUSH(*states, NONE);
    if (states->items[value] == NONE)
        states->items[value] = state;
}

Identifiers identifiers_make(const Model *model) {
    static const char *const prefixes[] = {
        [ROLE_CONTROL] = "in", [ROLE_DATA] = "data",       [ROLE_HIDDEN] = "hidden",
        [ROLE_STEP] = "next",  [ROLE_SCRATCH] = "scratch", [ROLE_TABLE] = "table"};
    Map uses = {0};
    Identifiers names = {.variables = NEW_ARRAY(const char *, model->variables.count),
                         .procedures = NEW_ARRAY(const char *, model->procedures.count),
                         .states = NEW_ARRAY(const char *, model->states.count),
                         .states_by_value = NEW_ARRAY(Numbers, model->variables.count)};
    EACH (variable, model->variables)
        names.variables[variable_at] =
            identifier_make(&uses, prefixes[variable->role], variable->name);
    EACH (procedure, model->procedures)
        names.procedures[procedure_at] = identifier_make(&uses, "do", procedure->name);
    EACH (state, model->states) {
        names.states[state_at] = identifier_make(&uses, "at", state.id);
        if (state.active && state.value >= 0)
            value_name(&names.states_by_value[state.active->number], state.value, state_at);
    }
    return names;
}

const char *value_spell(const Identifiers *names, const Variable *variable, int64_t value) {
    Numbers states = {0};
    if (variable && variable->role == ROLE_CONTROL)
        states = names->states_by_value[variable->number];
    bool named = value >= 0 && value < states.count && states.items[value] != NONE;
    return named ? names->states[states.items[value]] : string_format("%" PRId64, value);
}
