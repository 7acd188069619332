#include "lower/event.h"

#include "data/pass.h"

#include <stdlib.h>
#include <string.h>

static Events *events_list(void) {
    return KEPT(Events, NULL, NULL, "events");
}

Events events_all(void) {
    return *events_list();
}

Event *event_find(Event like, const void *identity) {
    const char *key =
        string_format("event %p %p %d %s %s", (void *)like.recipient, (void *)like.parcel,
                      like.type, like.name, like.complaint ? like.complaint : "");
    Event *event = KEPT(Event, identity, like.sender, key);
    if (!event->number) {
        Events *all = events_list();
        *event = like;
        PUSH(*all, event);
        event->number = all->count;
        pass.learned = true;
    }
    return event;
}

Variable *event_variable(void) {
    Variable **variable = BUILT(Variable *, NULL, NULL, "_event");
    if (!*variable)
        *variable = pass_variable("event", ROLE_STEP, 0, 0);
    (*variable)->high = events_all().count;
    return *variable;
}

static const Map *descriptors_index(const Chart *chart) {
    Map *index = KEPT(Map, chart, NULL, "descriptors");
    if (index->count)
        return index;
    map_put(index, "*", NEW(Transitions));
    EACH (transition, chart->transitions)
        EACH (descriptor, transition->events) {
            Transitions *awaiting = map_get(index, descriptor);
            if (!awaiting)
                map_put(index, descriptor, awaiting = NEW(Transitions));
            PUSH(*awaiting, transition);
        }
    return index;
}

static int transition_order(const void *a, const void *b) {
    return (*(Transition *const *)a)->number - (*(Transition *const *)b)->number;
}

static void awaiting_gather(Transitions *found, const Map *index, const char *descriptor) {
    const Transitions *awaiting = map_get(index, descriptor);
    if (awaiting)
        EACH (transition, *awaiting)
            PUSH(*found, transition);
}

Transitions transitions_awaiting(const Chart *chart, const char *name) {
    const Map *index = descriptors_index(chart);
    Transitions found = {0}, distinct = {0};
    awaiting_gather(&found, index, "*");
    awaiting_gather(&found, index, name);
    for (const char *dot = name; (dot = strchr(dot, '.')); dot++)
        awaiting_gather(&found, index, string_slice(name, (size_t)(dot - name)));
    if (found.count)
        qsort((void *)found.items, (size_t)found.count, sizeof(Transition *), transition_order);
    EACH (transition, found)
        if (!transition_at || transition != found.items[transition_at - 1])
            PUSH(distinct, transition);
    return distinct;
}

void event_reaches(Event *event, const Instance *instance) {
    bool *known = KEPT(bool, event, instance, "reaches");
    if (*known)
        return;
    pass_learn(known);
    Events *events = KEPT(Events, instance, NULL, "handles");
    PUSH(*events, event);
    Transitions awaiting = transitions_awaiting(instance->chart, event->name);
    EACH (transition, awaiting) {
        events = KEPT(Events, instance, transition, "handles");
        PUSH(*events, event);
    }
}

Events events_of_instance(const Instance *instance) {
    return *KEPT(Events, instance, NULL, "handles");
}

Events events_of_transition(const Instance *instance, const Transition *transition) {
    return *KEPT(Events, instance, transition, "handles");
}
