/* Resolves the ids of states. A file may leave an id out or repeat it, as happens when one part is
 * included twice, so first every state gets a unique id. Then each transition's targets are looked
 * up, and checked to be states that can be active together. A repeated id means the state from the
 * same inclusion of the same file, and is an error where that does not settle it. */
#include "read/reader.h"

#include "base/limits.h"
#include "read/spelling.h"

#include <stdlib.h>
#include <string.h>

/* The key of an id within one inclusion of a file, each of which has its own Source. No id holds a
 * control character, so this key is never a plain id. */
static const char *scoped_key(const char *id, const Source *source) {
    return string_format("%s\1%p", id, (const void *)source);
}

static void duplicate_add(Reader *reader, const char *key, State *state) {
    States *states = map_get_or_new(&reader->duplicates, key, sizeof(States));
    PUSH(*states, state);
}

static void duplicate_record(Reader *reader, State *state) {
    const char *id = state->id;
    if (!map_get(&reader->duplicates, id)) {
        State *first = map_get(&reader->chart->state_by_id, id);
        reader_note(reader, state->at,
                    "several states have the id '%s'; the later ones are shown as '%s@LINE'", id,
                    id);
        duplicate_add(reader, id, first);
        duplicate_add(reader, scoped_key(id, first->at.source), first);
    }
    duplicate_add(reader, id, state);
    duplicate_add(reader, scoped_key(id, state->at.source), state);
}

static const char *kind_name(const State *state) {
    if (state_is_history(state))
        return "history";
    if (state->kind == STATE_FINAL)
        return "final";
    return state->kind == STATE_PARALLEL ? "parallel" : "state";
}

static void id_generate(Chart *chart, State *state) {
    const char *id =
        string_format("%s@%d", state->id ? state->id : kind_name(state), state->at.line);
    while (map_get(&chart->state_by_id, id))
        id = string_format("%s-%d", id, state->number);
    state->id = id;
    map_put(&chart->state_by_id, id, state);
}

static void ids_assign(Reader *reader) {
    Chart *chart = reader->chart;
    EACH (state, chart->states)
        if (state->parent && state->id && !map_get(&chart->state_by_id, state->id))
            map_put(&chart->state_by_id, state->id, state);
    EACH (state, chart->states) {
        if (!state->parent || (state->id && map_get(&chart->state_by_id, state->id) == state))
            continue;
        if (state->id)
            duplicate_record(reader, state);
        id_generate(chart, state);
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

static void id_require_unique(const Reader *reader, const char *id, Location at) {
    const States *states = map_get(&reader->duplicates, id);
    if (states)
        ambiguity_fail(id, at, states);
}

/* The state that `id` names at that location, or NULL. Fails if the id is ambiguous there. */
static State *id_find(const Reader *reader, const char *id, Location at) {
    const States *all = map_get(&reader->duplicates, id);
    if (!all) {
        State *state = map_get(&reader->chart->state_by_id, id);
        return state ? state : map_get(&reader->id_aliases, id);
    }
    const States *near = map_get(&reader->duplicates, scoped_key(id, at.source));
    if (!near || near->count > 1)
        ambiguity_fail(id, at, near ? near : all);
    return near->items[0];
}

static void unknown_target(Reader *reader, const char *id, Location at) {
    if (reader->incomplete) {
        reader_skip(reader, at, "the transition to '%s', which is not in what was read", id);
        return;
    }
    Names ids = {0};
    EACH (state, reader->chart->states)
        if (state->parent)
            PUSH(ids, state->id);
    fail_at(at, "no state has the id '%s'%s", id, spelling_hint(id, ids));
}

/* The state that a target is sure to enter: for a history, its parent. */
static const State *state_entered(const State *target) {
    return state_is_history(target) ? target->parent : target;
}

static int entered_compare(const void *a, const void *b) {
    const State *first = *(State *const *)a;
    const State *second = *(State *const *)b;
    int order = state_entered(first)->number - state_entered(second)->number;
    return order ? order : first->number - second->number;
}

static bool are_orthogonal(const State *first, const State *second) {
    const State *ancestor = common_ancestor(first, second);
    return ancestor != first && ancestor->kind == STATE_PARALLEL;
}

/* Fails unless the targets lie in separate regions of parallel states. Once they are sorted in
 * document order, it is enough to compare neighbours. */
static void configuration_check(States targets, Location at) {
    States sorted = {0};
    EACH (target, targets)
        PUSH(sorted, target);
    if (sorted.count > 1)
        qsort((void *)sorted.items, (size_t)sorted.count, sizeof(State *), entered_compare);
    for (int i = 1; i < sorted.count; i++) {
        const State *first = sorted.items[i - 1];
        const State *second = sorted.items[i];
        if (!are_orthogonal(state_entered(first), state_entered(second)))
            fail_at(at,
                    "'%s' and '%s' cannot both be targets: they are not in separate regions "
                    "of a <parallel>",
                    first->id, second->id);
    }
}

/* False if a target lies in a part of the chart that was not read. */
static bool ids_resolve(Reader *reader, Unresolved pending) {
    if (!pending.target)
        return true;
    States targets = {0};
    Map seen = {0};
    Remark whole = {pending.target->value_at, pending.target->value};
    /* An id may itself hold spaces or commas. */
    bool is_one_id = id_find(reader, whole.text, whole.at);
    Remarks ids = is_one_id ? (Remarks){&whole, 1, 1} : attribute_words(pending.target);
    EACH (id, ids) {
        State *state = id_find(reader, id.text, id.at);
        if (!state) {
            unknown_target(reader, id.text, id.at);
            return false;
        }
        if (map_add(&seen, state->id))
            PUSH(targets, state);
    }
    configuration_check(targets, pending.target->value_at);
    pending.transition->targets = targets;
    return true;
}

static void default_resolve(Reader *reader, Unresolved pending, const State *parent,
                            const char *what) {
    (void)ids_resolve(reader, pending);
    EACH (target, pending.transition->targets)
        if (!state_inside(target, parent))
            fail_at(pending.target->value_at, "%s '%s' is not inside '%s'", what, target->id,
                    parent->id);
}

static void history_resolve(Reader *reader, Unresolved pending) {
    Transition *transition = pending.transition;
    const State *parent = transition->source->parent;
    default_resolve(reader, pending, parent, "the history's default");
    if (transition->targets.count)
        return;
    reader_note(reader, transition->at, "a <history> with no default starts its parent as usual");
    if (parent->kind == STATE_PARALLEL) {
        transition->targets = parent->children;
        return;
    }
    const State *first = parent->initial->targets.items[0];
    if (state_is_history(first) && first->parent == parent)
        PUSH(transition->targets, parent->children.items[0]);
    else
        transition->targets = parent->initial->targets;
}

/* Fails if the defaults of sibling histories lead round in a circle. A default that names such a
 * history can have no other target, so it is enough to follow the first. */
static void history_check(const State *history) {
    const State *next = history;
    for (int length = 0; state_is_history(next) && next->parent == history->parent; length++) {
        next = next->initial->targets.items[0];
        if (length > LIMIT_NESTING)
            fail_at(history->initial->at,
                    "the default of the history '%s' leads into a cycle of histories, or through "
                    "more than the limit of %d",
                    history->id, LIMIT_NESTING);
        if (next == history)
            fail_at(history->initial->at,
                    "the default of the history '%s' leads into a cycle of histories", history->id);
    }
}

static void in_state_check(Node *node, void *reader) {
    if (node->kind == NODE_IN_STATE && node->a->kind == NODE_CONSTANT)
        id_require_unique(reader, constant_to_string(node->a->constant), node->at);
}

static void transition_add(Reader *reader, Transition *transition) {
    EACH (event, transition->events)
        if (string_starts(event, "done.state."))
            id_require_unique(reader, event + strlen("done.state."), transition->at);
    transition->number = reader->chart->transitions.count;
    PUSH(reader->chart->transitions, transition);
    PUSH(transition->source->transitions, transition);
}

void targets_resolve(Reader *reader, UnresolvedTransitions unresolved) {
    ids_assign(reader);
    EACH (pending, unresolved.initials) {
        const State *state = pending.transition->source;
        default_resolve(reader, pending, state, "the initial state");
        if (!pending.transition->targets.count)
            PUSH(pending.transition->targets, state->children.items[0]);
    }
    EACH (pending, unresolved.histories)
        history_resolve(reader, pending);
    EACH (pending, unresolved.histories)
        history_check(pending.transition->source);
    EACH (pending, unresolved.ordinary)
        if (ids_resolve(reader, pending))
            transition_add(reader, pending.transition);
    EACH (script, reader->scripts)
        node_walk(script, in_state_check, reader);
}
