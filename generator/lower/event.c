#include "lower/event.h"

#include "data/pass.h"
#include "lower/descriptor.h"

#include <stdlib.h>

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
    (*variable)->holds_events = true;
    (*variable)->high = events_all().count;
    return *variable;
}

static Events *events_matched(const Instance *instance, const Descriptor *descriptor) {
    return KEPT(Events, instance, descriptor, "handles");
}

void event_reaches(Event *event, const Instance *instance) {
    bool *known = KEPT(bool, event, instance, "reaches");
    if (*known)
        return;
    pass_learn(known);
    const Descriptor *descriptor = descriptor_find(instance->chart, event->name);
    for (; descriptor; descriptor = descriptor->wider) {
        Events *events = events_matched(instance, descriptor);
        PUSH(*events, event);
    }
}

static Events events_of_descriptor(const Instance *instance, const char *text) {
    return *events_matched(instance, descriptor_find(instance->chart, text));
}

Events events_of_instance(const Instance *instance) {
    return events_of_descriptor(instance, "*");
}

Events events_of_transition(const Instance *instance, const Transition *transition) {
    Events found = {0};
    if (transition->events.count == 1)
        return events_of_descriptor(instance, transition->events.items[0]);
    EACH (text, transition->events) {
        Events matched = events_of_descriptor(instance, text);
        EACH (event, matched)
            PUSH(found, event);
    }
    return events_in_order(found);
}

static int event_order(const void *a, const void *b) {
    return (*(Event *const *)a)->number - (*(Event *const *)b)->number;
}

Events events_in_order(Events events) {
    Events distinct = {0};
    if (events.count)
        qsort((void *)events.items, (size_t)events.count, sizeof(Event *), event_order);
    EACH (event, events)
        if (!event_at || event != events.items[event_at - 1])
            PUSH(distinct, event);
    return distinct;
}
