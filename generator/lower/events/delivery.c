#include "lower/events/delivery.h"

#include "data/pass.h"
#include "lower/events/queue.h"
#include "lower/events/timer.h"

static Deliveries *deliveries_list(void) {
    TABLE(Deliveries, deliveries, UNTIL_RESTART);
    return ONLY_RECORD(deliveries);
}

Deliveries deliveries_all(void) {
    return *deliveries_list();
}

void delivery_note(const Context *context, Event *event) {
    TABLE(bool, noted, UNTIL_RESTART);
    bool *known = RECORD(noted, KEY(context->state, context->transition, event));
    Deliveries *all = deliveries_list();
    if (!*known)
        PUSH(*all, (Delivery){*context, event});
    *known = true;
    event_reaches(event, event->recipient);
}

Event event_from(const Scope *scope, const char *name, EventType type, Location at) {
    Instance *instance = scope->context->instance;
    return (Event){.name = name,
                   .type = type,
                   .at = at,
                   .state = scope->state,
                   .sender = instance,
                   .recipient = instance};
}

/* A chart that fills its own queue is most likely in an endless loop, so the fault is a
 * livelock. */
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
    delivery_note(scope->context, event);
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
    bool may_be_slow = pass.settings->latency && sender == event->sender &&
                       recipient == event->recipient && sender;
    Code at_once = {0};
    queue_append(may_be_slow ? &at_once : code, queue, event, row, pass_fault(overflow));
    if (may_be_slow)
        timer_carry(code, event, row, at_once);
}

int error_fault(const Event *event) {
    return pass_fault((Fault){
        .rule = LURCH_UNHANDLED_ERROR,
        .at = event->at,
        .message = event->error_text
                       ? string_format("nothing handles %s: %s", event->name, event->error_text)
                       : string_format("nothing handles %s", event->name),
        .hint = event->error_text ? "the rest of its block is skipped, without a word" : NULL,
        .state = event->state,
        .event = event->name});
}

void error_raise(const Scope *scope, const char *name, Location at, const char *message) {
    Event error = event_from(scope, name, EVENT_PLATFORM, at);
    error.error_text = message;
    error.send_id = scope->try_block->send_id;
    if (pass.settings->semantics != SEMANTICS_SCXML) {
        code_fault(scope->code, error_fault(&error));
        return;
    }
    TABLE(Event *, errors, UNTIL_RESTART);
    Key key = {.of = {error.sender, scope->context->state},
               .at = at,
               .text = string_format("%s %s", name, message)};
    deliver_internally(scope, MEMOIZED(errors, key, event_add(error)), (Values){0});
}
