#include "read/targets.h"

#include "base/limits.h"
#include "read/ids.h"
#include "read/source.h"
#include "read/spelling.h"

#include <stdlib.h>
#include <string.h>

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

/* The state whose inside a target decides. */
static const State *state_decided(const State *target) {
    return state_is_history(target) ? target->parent : target;
}

static int decided_compare(const void *a, const void *b) {
    const State *first = *(State *const *)a;
    const State *second = *(State *const *)b;
    int order = state_decided(first)->number - state_decided(second)->number;
    return order ? order : first->number - second->number;
}

static bool are_orthogonal(const State *first, const State *second) {
    const State *ancestor = first;
    while (ancestor != second && !state_inside(second, ancestor))
        ancestor = ancestor->parent;
    return ancestor != first && ancestor->kind == STATE_PARALLEL;
}

/* In document order, it is enough to compare neighbours. */
static void configuration_check(States targets, Location at) {
    States sorted = {0};
    EACH (target, targets)
        PUSH(sorted, target);
    if (sorted.count > 1)
        qsort((void *)sorted.items, (size_t)sorted.count, sizeof(State *), decided_compare);
    for (int i = 1; i < sorted.count; i++) {
        const State *first = sorted.items[i - 1];
        const State *second = sorted.items[i];
        if (!are_orthogonal(state_decided(first), state_decided(second)))
            fail_at(at,
                    "'%s' and '%s' cannot both be targets: they are not in separate regions "
                    "of a <parallel>",
                    first->id, second->id);
    }
}

/* False if a target lies in a part of the chart that was not read. */
static bool link_resolve(Reader *reader, Link link) {
    if (!link.target)
        return true;
    States targets = {0};
    Map seen = {0};
    Location at = link.target->value_at;
    const char *next = link.target->value;
    bool is_one_id = id_find(reader, next, at);
    while (*next) {
        size_t length = strcspn(next, is_one_id ? "" : " \t\n,");
        const char *id = string_slice(next, length);
        State *state = id_find(reader, id, at);
        if (!state) {
            unknown_target(reader, id, at);
            return false;
        }
        if (!map_get(&seen, state->id))
            PUSH(targets, state);
        map_put(&seen, state->id, state);
        const char *after = next + length + strspn(next + length, " \t\n,");
        at = location_after(at, next, after);
        next = after;
    }
    configuration_check(targets, link.target->value_at);
    link.transition->targets = targets;
    return true;
}

static void default_resolve(Reader *reader, Link link, const State *parent, const char *what) {
    (void)link_resolve(reader, link);
    EACH (target, link.transition->targets)
        if (!state_inside(target, parent))
            fail_at(link.target->value_at, "%s '%s' is not inside '%s'", what, target->id,
                    parent->id);
}

static void history_resolve(Reader *reader, Link link) {
    Transition *transition = link.transition;
    const State *parent = transition->source->parent;
    default_resolve(reader, link, parent, "the history's default");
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

/* A default that names a history of its own parent has no other target, so a cycle is a chain. */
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

void targets_resolve(Reader *reader, Links links) {
    EACH (link, links.initials) {
        const State *state = link.transition->source;
        default_resolve(reader, link, state, "the initial state");
        if (!link.transition->targets.count)
            PUSH(link.transition->targets, state->children.items[0]);
    }
    EACH (link, links.histories)
        history_resolve(reader, link);
    EACH (link, links.histories)
        history_check(link.transition->source);
    EACH (link, links.transitions)
        if (link_resolve(reader, link))
            transition_add(reader, link.transition);
    EACH (script, reader->scripts)
        node_walk(script, in_state_check, reader);
}
