/* Putting events in queues, and the record of who can deliver what. */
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

/* The start of an event that the scope's chart makes. */
Event event_from(const Scope *scope, const char *name, EventType type, Location at);

void deliver_internally(const Scope *scope, Event *event, Values row);
/* To a chart's external queue. `sender` may be NULL, and may differ from the event's own. */
void deliver_to(Code *code, const Instance *sender, Instance *recipient, Event *event, Values row);

/* Without an internal queue, as under `sync`, nothing can handle it. */
void error_raise(const Scope *scope, const char *name, Location at, const char *message);
/* The fault of an error event that no transition takes. */
int error_fault(const Event *event);

#endif
