#include "lower/delivery.h"

#include "data/pass.h"
#include "lower/queue.h"

Deliveries deliveries_all(void) {
    return *KEPT(Deliveries, NULL, NULL, "deliveries");
}

void delivery_note(const Site *site, Event *event) {
    const void *place = site->transition ? (const void *)site->transition : site->state;
    bool *known = KEPT(bool, place, event, "delivers");
    Deliveries *all = KEPT(Deliveries, NULL, NULL, "deliveries");
    if (!*known)
        PUSH(*all, (Delivery){*site, event});
    *known = true;
    event_reaches(event, event->recipient);
}

Event event_from(const Scope *scope, const char *name, EventType type, Location at) {
    Instance *instance = scope->site->instance;
    return (Event){.name = name,
                   .type = type,
                   .at = at,
                   .state = scope->state,
                   .sender = instance,
                   .recipient = instance};
}

static int own_overflow(const Queue *queue, const char *which, const Event *event, Location at,
                        int state) {
    return pass_fault((Fault){
        .rule = LURCH_LIVELOCK,
        .at = at,
        .message = string_format("the chart fills its own %s queue with '%s'", which, event->name),
        .hint = string_format("if a burst of more than %d events is meant, allow it with: queue N",
                              queue->capacity),
        .state = state,
        .event = event->name});
}

void deliver_internally(const Scope *scope, Event *event, Values row) {
    Queue *queue = queue_internal(event->recipient);
    delivery_note(scope->site, event);
    queue_append(scope->code, queue, event, row,
                 own_overflow(queue, "internal", event, event->at, event->state));
}

void deliver_to(Code *code, const Instance *sender, Instance *recipient, Event *event, Values row) {
    Queue *queue = queue_external(recipient);
    event_reaches(event, recipient);
    if (sender == recipient) {
        code_mark(code, MARK_SELF_SEND, 0);
        queue_append(code, queue, event, row,
                     own_overflow(queue, "external", event, event->at, event->state));
        return;
    }
    Fault overflow = {
        .rule = LURCH_QUEUE_OVERFLOW,
        .at = event->at,
        .message = string_format("'%s' overfills the queue of '%s'", event->name, recipient->name),
        .hint = string_format("if more than %d waiting events are meant, allow it with: queue N",
                              queue->capacity),
        .state = event->state,
        .event = event->name};
    queue_append(code, queue, event, row, pass_fault(overflow));
}

int error_fault(const Event *event) {
    return pass_fault((Fault){
        .rule = LURCH_UNHANDLED_ERROR,
        .at = event->at,
        .message = event->complaint
                       ? string_format("nothing handles %s: %s", event->name, event->complaint)
                       : string_format("nothing handles %s", event->name),
        .hint = event->complaint ? "the rest of its block is skipped, without a word" : NULL,
        .state = event->state,
        .event = event->name});
}

void error_raise(const Scope *scope, const char *name, Location at, const char *message) {
    Event error = event_from(scope, name, EVENT_PLATFORM, at);
    error.complaint = message;
    error.send_id = scope->attempt->send_id;
    if (pass.settings->semantics != SEMANTICS_SCXML) {
        code_fault(scope->code, error_fault(&error));
        return;
    }
    const void *place = KEPT(bool, at.source, scope->site->state,
                             string_format("error at %d:%d", at.line, at.column));
    deliver_internally(scope, event_find(error, place), (Values){0});
}
