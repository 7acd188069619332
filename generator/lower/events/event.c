#include "lower/events/event.h"

#include "data/pass.h"
#include "lower/structure/descriptor.h"

bool type_names_chart(const char *type) {
    return string_among(type, SCXML_INVOKE_TYPE " http://www.w3.org/TR/scxml scxml");
}

static Events *events_list(void) {
    TABLE(Events, events, UNTIL_RESTART);
    return ONLY_RECORD(events);
}

Events events_all(void) {
    return *events_list();
}

static bool *added_in_pass(void) {
    TABLE(bool, added, ONE_PASS);
    return ONLY_RECORD(added);
}

bool events_are_growing(void) {
    return *added_in_pass();
}

Event *event_add(Event like) {
    Events *all = events_list();
    Event *event = NEW(Event);
    *event = like;
    PUSH(*all, event);
    event->number = all->count;
    *added_in_pass() = pass.learned = true;
    return event;
}

Event *event_find(Event like, const Action *origin) {
    TABLE(Event *, events, UNTIL_RESTART);
    Key key = {.of = {origin, like.sender, like.recipient, like.payload},
               .text = like.name,
               .number = like.type};
    return MEMOIZED(events, key, event_add(like));
}

Variable *event_variable(void) {
    TABLE(Variable *, table, ONE_PASS);
    Variable *variable = MEMOIZED(table, KEY(NULL), pass_variable("event", ROLE_STEP, 0, 0));
    variable->holds_events = true;
    variable->high = events_all().count;
    return variable;
}

static Events *events_matched(const Instance *instance, const Descriptor *descriptor) {
    TABLE(Events, matched, UNTIL_RESTART);
    return RECORD(matched, KEY(instance, descriptor));
}

void event_reaches(Event *event, const Instance *instance) {
    TABLE(bool, reaches, UNTIL_RESTART);
    bool *known = RECORD(reaches, KEY(event, instance));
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

void events_learn(Events *events, Event *event) {
    TABLE(bool, members, UNTIL_RESTART);
    bool *known = RECORD(members, KEY(events, event));
    if (!*known)
        PUSH(*events, event);
    pass_learn(known);
}

static int event_order(const void *a, const void *b) {
    return (*(Event *const *)a)->number - (*(Event *const *)b)->number;
}

Events events_in_order(Events events) {
    events.count = sort_distinct(events.items, events.count, sizeof(Event *), event_order);
    return events;
}
