#include "lower/structure/descriptor.h"

#include "data/pass.h"

#include <stdlib.h>
#include <string.h>

/* The longest descriptor that matches the name and has fewer than `length` characters, or else
 * `*`. */
static const Descriptor *prefix_find(const Map *index, const char *name, size_t length) {
    while (length-- > 0) {
        const Descriptor *found = name[length] == '.' || !name[length]
                                      ? map_get(index, string_slice(name, length))
                                      : NULL;
        if (found)
            return found;
    }
    return map_get(index, "*");
}

static Descriptor *descriptor_add(Map *index, const char *text) {
    Descriptor *descriptor = NEW(Descriptor);
    descriptor->text = text;
    map_put(index, text, descriptor);
    return descriptor;
}

static const Map *descriptors_index(const Chart *chart) {
    TABLE(Map, indices, UNTIL_RESTART);
    Map *index = RECORD(indices, KEY(chart));
    LIST(Descriptor *) added = {0};
    if (index->count)
        return index;
    descriptor_add(index, "*");
    EACH (transition, chart->transitions)
        EACH (text, transition->events) {
            Descriptor *descriptor = map_get(index, text);
            if (!descriptor) {
                descriptor = descriptor_add(index, text);
                PUSH(added, descriptor);
            }
            PUSH(descriptor->own, transition);
        }
    EACH (descriptor, added)
        descriptor->wider = prefix_find(index, descriptor->text, strlen(descriptor->text));
    return index;
}

const Descriptor *descriptor_find(const Chart *chart, const char *name) {
    return prefix_find(descriptors_index(chart), name, strlen(name) + 1);
}

static int document_order(const void *a, const void *b) {
    return (*(Transition *const *)a)->number - (*(Transition *const *)b)->number;
}

static int source_order(const void *a, const void *b) {
    int order =
        (*(Transition *const *)a)->source->number - (*(Transition *const *)b)->source->number;
    return order ? order : document_order(a, b);
}

int sort_distinct(void *items, int count, size_t size, int (*order)(const void *, const void *)) {
    char *bytes = items;
    size_t last = 0;
    if (!count)
        return 0;
    qsort(items, (size_t)count, size, order);
    for (size_t i = 1; i < (size_t)count; i++)
        if (order(bytes + last * size, bytes + i * size) != 0)
            memmove(bytes + ++last * size, bytes + i * size, size);
    return (int)last + 1;
}

Transitions transitions_in_order(Transitions transitions) {
    transitions.count =
        sort_distinct(transitions.items, transitions.count, sizeof(Transition *), document_order);
    return transitions;
}

static Transitions matching_find(const Descriptor *descriptor) {
    Transitions found = {0};
    for (; descriptor; descriptor = descriptor->wider)
        EACH (transition, descriptor->own)
            PUSH(found, transition);
    return transitions_in_order(found);
}

Transitions descriptor_transitions(const Descriptor *descriptor) {
    TABLE(Transitions, matching, UNTIL_RESTART);
    return MEMOIZED(matching, KEY(descriptor), matching_find(descriptor));
}

static Transitions eventless_find(const Chart *chart) {
    Transitions found = {0};
    EACH (transition, chart->transitions)
        if (!transition->events.count)
            PUSH(found, transition);
    return found;
}

Transitions transitions_eventless(const Chart *chart) {
    TABLE(Transitions, eventless, UNTIL_RESTART);
    return MEMOIZED(eventless, KEY(chart), eventless_find(chart));
}

bool chart_awaits(const Chart *chart, const char *name) {
    return descriptor_find(chart, name)->own.count > 0;
}

/* Adds the transitions whose sources are numbered from `first` to `last`. */
static void range_gather(Transitions *found, Transitions by_source, int first, int last) {
    for (int at = transitions_seek(by_source, first);
         at < by_source.count && by_source.items[at]->source->number <= last; at++)
        PUSH(*found, by_source.items[at]);
}

/* States are numbered in document order, so the state's descendants are one range of numbers, and
 * so are the regions on each side of it in a <parallel> above. */
Transitions descriptor_transitions_beside(const Descriptor *descriptor, const State *state) {
    TABLE(Transitions, sorted, UNTIL_RESTART);
    Transitions *by_source = RECORD(sorted, KEY(descriptor)), found = {0};
    if (!by_source->count) {
        Transitions all = descriptor_transitions(descriptor);
        EACH (transition, all)
            PUSH(*by_source, transition);
        sort_distinct(by_source->items, by_source->count, sizeof(Transition *), source_order);
    }
    range_gather(&found, *by_source, state->number, state->last);
    for (const State *above = state->parent; above; state = above, above = above->parent) {
        bool parallel = above->kind == STATE_PARALLEL;
        range_gather(&found, *by_source, above->number,
                     parallel ? state->number - 1 : above->number);
        if (parallel)
            range_gather(&found, *by_source, state->last + 1, above->last);
    }
    return transitions_in_order(found);
}

bool event_is_standard(const char *descriptor) {
    static const char *const STANDARD[] = {"done.state", "done.invoke", "error.execution",
                                           "error.communication", "error.platform"};
    for (int i = 0; i < COUNT_OF(STANDARD); i++)
        if (descriptor_matches(STANDARD[i], descriptor))
            return true;
    return string_equal(descriptor, "error");
}
