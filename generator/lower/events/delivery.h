/* Putting events in queues. Each delivery is also recorded, since inferring the inputs needs to
 * know which parts of the charts can make which events. */
#ifndef LOWER_EVENTS_DELIVERY_H
#define LOWER_EVENTS_DELIVERY_H

#include "lower/events/event.h"

typedef struct {
    Context context;
    const Event *event;
} Delivery;

typedef LIST(Delivery) Deliveries;

Deliveries deliveries_all(void);
void delivery_note(const Context *context, Event *event);

/* A draft of an event that the scope's chart sends to itself. The caller changes what differs, and
 * then calls event_find. */
Event event_from(const Scope *scope, const char *name, EventType type, Location at);

void deliver_internally(const Scope *scope, Event *event, Values row);
/* To a chart's external queue. `sender` is the chart that puts it there, which for a forwarded
 * event is not Event.sender. It is NULL for an input. */
void deliver_to(Code *code, const Instance *sender, Instance *recipient, Event *event, Values row);

/* Raises an error event. Under `sync` and `interleave` there is no queue for it, so it is a fault
 * at once. */
void error_raise(const Scope *scope, const char *name, Location at, const char *message);
/* The fault of an error event that no transition takes. */
int error_fault(const Event *event);

#endif
