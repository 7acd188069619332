#include "lower/events/done.h"

#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "lower/events/delivery.h"
#include "lower/structure/configuration.h"

static void done_deliver(const Scope *scope, Event like, Values row) {
    Event *event = event_find(like, NULL);
    if (event->recipient == event->sender) {
        deliver_internally(scope, event, row);
        return;
    }
    delivery_note(scope->context, event);
    deliver_to(scope->code, event->sender, event->recipient, event, row);
}

/* An error in the <donedata> leaves the event without data. */
static void done_deliver_with_data(const Scope *scope, Event event) {
    const State *final = scope->context->state;
    if (payload_is_empty(&final->done_data)) {
        done_deliver(scope, event, (Values){0});
        return;
    }
    TryBlock try_block;
    Scope inner = scope_try(scope, &try_block), handler;
    Event with_data = event;
    with_data.payload = payload_slots_of(final, scope->datamodel, final->at);
    Values values = payload_evaluate(&inner, &final->done_data);
    done_deliver(&inner, with_data, payload_pack(with_data.payload, &final->done_data, values));
    if (scope_catch(scope, &try_block, &handler))
        done_deliver(&handler, event, (Values){0});
}

static Event done_state_event(const Scope *scope, const State *state) {
    return event_from(scope, string_format("done.state.%s", state->id), EVENT_PLATFORM,
                      scope->context->state->at);
}

void done_states_raise(Code *code, const Context *context) {
    const State *parent = context->state->parent;
    Scope scope = chart_scope(context, code);
    if (pass.settings->semantics != SEMANTICS_SCXML)
        return;
    done_deliver_with_data(&scope, done_state_event(&scope, parent));
    if (parent->parent->kind != STATE_PARALLEL)
        return;
    Code all_done = {0};
    scope.code = &all_done;
    done_deliver(&scope, done_state_event(&scope, parent->parent), (Values){0});
    code_when(code, state_is_in_final_state(context->instance, parent->parent), all_done);
}

void done_invoke_send(Code *code, const Context *context) {
    const Invocation *invocation = context->instance->invoked_by;
    Scope scope = chart_scope(context, code);
    Event event = event_from(&scope, string_format("done.invoke.%s", invocation->id),
                             EVENT_PLATFORM, context->state->at);
    event.recipient = invocation->parent;
    event.invoke_id = invocation->id;
    done_deliver_with_data(&scope, event);
}
