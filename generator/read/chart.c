#include "read/chart.h"

#include <string.h>

const State *state_at_location(const Chart *chart, Location at) {
    const State *found = chart->root;
    EACH (state, chart->states)
        if (state->at.source == at.source && at.line <= state->last_line &&
            (state->at.line < at.line ||
             (state->at.line == at.line && state->at.column <= at.column)))
            found = state;
    return found;
}

bool descriptor_matches(const char *descriptor, const char *event) {
    if (string_equal(descriptor, "*"))
        return true;
    size_t length = strlen(descriptor);
    return strncmp(descriptor, event, length) == 0 && (!event[length] || event[length] == '.');
}

bool transition_matches(const Transition *transition, const char *event) {
    EACH (descriptor, transition->events)
        if (descriptor_matches(descriptor, event))
            return true;
    return false;
}

Names descriptor_prefixes(const char *name) {
    enum { MOST_PREFIXES = 32 };
    Names prefixes = {0};
    for (const char *dot = name; prefixes.count < MOST_PREFIXES && (dot = strchr(dot, '.')); dot++)
        if (dot > name)
            PUSH(prefixes, string_slice(name, (size_t)(dot - name)));
    return prefixes;
}

void block_walk(Block block, ActionVisitor *visit, void *context) {
    EACH (action, block) {
        visit(action, context);
        EACH (branch, action->branches)
            block_walk(branch.body, visit, context);
        block_walk(action->body, visit, context);
    }
}

void state_walk(const State *state, ActionVisitor *visit, void *context) {
    EACH (block, state->on_entry)
        block_walk(block, visit, context);
    EACH (block, state->on_exit)
        block_walk(block, visit, context);
    if (state->initial)
        block_walk(state->initial->body, visit, context);
    EACH (transition, state->transitions)
        block_walk(transition->body, visit, context);
    EACH (invoke, state->invokes)
        block_walk(invoke->finalize, visit, context);
}

int transitions_seek(Transitions by_source, int source) {
    int low = 0;
    for (int high = by_source.count; low < high;) {
        int middle = low + (high - low) / 2;
        if (by_source.items[middle]->source->number < source)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
