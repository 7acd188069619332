#include "emit/identifiers.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_STEM = 40 };

static bool is_alphanumeric(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9');
}

/* Each run of other bytes becomes one `_`. So no stem has `__`, which can then mark a repeat. */
static const char *stem_make(const char *prefix, const char *name) {
    char stem[LONGEST_STEM + 2];
    size_t start = strlen(prefix), length = start;
    memcpy(stem, prefix, start + 1);
    for (bool gap = true; *name && length < LONGEST_STEM; name++) {
        if (gap && is_alphanumeric(*name))
            stem[length++] = '_';
        gap = !is_alphanumeric(*name);
        if (!gap)
            stem[length++] = *name;
    }
    return length == start ? string_format("%s_unnamed", prefix) : string_slice(stem, length);
}

const char *identifier_add(Identifiers *names, const char *prefix, const char *name) {
    const char *stem = stem_make(prefix, name ? name : "");
    int *count = map_get_or_new(&names->uses, stem, sizeof(int));
    return ++*count == 1 ? stem : string_format("%s__%d", stem, *count);
}

const char *move_title(const Move *move) {
    return string_starts(move->line, "@move ") ? strchr(move->line, ' ') : move->line;
}

const char *state_stem(const Identifiers *names, int state) {
    return strchr(names->states[state], '_') + 1;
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
    Identifiers names = {.variables = NEW_ARRAY(const char *, model->variables.count),
                         .procedures = NEW_ARRAY(const char *, model->procedures.count),
                         .states = NEW_ARRAY(const char *, model->states.count),
                         .states_by_value = NEW_ARRAY(Numbers, model->variables.count)};
    identifier_add(&names, "at", "quick_exit"); /* taken by <stdlib.h> in a standalone checker */
    EACH (variable, model->variables)
        names.variables[variable_at] =
            identifier_add(&names, prefixes[variable->role], variable->name);
    EACH (procedure, model->procedures)
        names.procedures[procedure_at] = identifier_add(&names, "do", procedure->name);
    EACH (state, model->states) {
        names.states[state_at] = identifier_add(&names, "at", state.id);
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
