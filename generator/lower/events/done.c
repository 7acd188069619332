#include "lower/events/done.h"

#include "data/evaluate.h"
#include "data/host_output.h"
#include "data/object.h"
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

/* Evaluates a <param> or the <content>, in a try block of its own. `succeeds` becomes the condition
 * that it raised no error. If it did, its value is undefined. */
static Value part_evaluate(const Scope *scope, Node *node, Expr **succeeds) {
    TryBlock try_block;
    Scope inner = scope_try(scope, &try_block);
    Value value = value_snapshot(inner.code, evaluate(&inner, node));
    bool finishes = !type_is_empty(value.type);
    Expr *holds = scope_end_try_condition(scope, &try_block, expr_integer(1));
    *succeeds = finishes ? holds : expr_integer(0);
    return value_select(*succeeds, value, value_undefined());
}

/* Notes that the event's data may lack the member. */
static void member_may_lack(const PayloadSlots *payload, const char *name) {
    Objects objects = type_objects(payload->data->type);
    EACH (object, objects)
        pass_learn(&object_field(object, name)->unset);
}

/* Makes the row of the <donedata>, and returns the condition that there is any data. A <param> that
 * raises an error is left out, and the others stay. */
static Expr *done_data_pack(const Scope *scope, const Payload *written, PayloadSlots *payload,
                            Values *row) {
    int count = written->parameters.count ? written->parameters.count : 1, begun = pass.clock;
    Expr **succeeds = NEW_ARRAY(Expr *, count), *any = expr_integer(0);
    int *ready = NEW_ARRAY(int, count);
    Values values = {0};
    for (int i = 0; i < count; i++) {
        Node *node =
            written->parameters.count ? written->parameters.items[i].value : written->content;
        PUSH(values, part_evaluate(scope, node, &succeeds[i]));
        ready[i] = pass.clock;
        any = expr_or(any, succeeds[i]);
    }
    EACH (value, values)
        objects_check_operand(value.type, begun, ready[value_at], false);
    *row = payload_pack(payload, written, values);
    EACH (parameter, written->parameters)
        if (count > 1 && !expr_always(succeeds[parameter_at], 1))
            member_may_lack(payload, parameter.name);
    return any;
}

static void done_deliver_with_data(const Scope *scope, Event event) {
    const State *final = scope->context->state;
    Expr *has_data = expr_integer(0);
    Event with_data = event;
    Values row = {0};
    if (!payload_is_empty(&final->done_data)) {
        with_data.payload = payload_slots_of(final, scope->datamodel, final->at);
        has_data = done_data_pack(scope, &final->done_data, with_data.payload, &row);
    }
    Code full = {0}, bare = {0};
    Scope with = scope_branch(scope, &full, has_data);
    Scope without = scope_branch(scope, &bare, expr_not(has_data));
    if (!expr_always(has_data, 0))
        done_deliver(&with, with_data, row);
    if (!expr_always(has_data, 1))
        done_deliver(&without, event, (Values){0});
    code_if(scope->code, has_data, full, bare);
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

void done_data_output(Code *code, const Context *context) {
    const Payload *written = &context->state->done_data;
    if (!pass.settings->comparison || pass.settings->closed || payload_is_empty(written))
        return;
    Scope scope = chart_scope(context, code);
    Values values = {0};
    OutputParts parts = {0};
    Expr *succeeds;
    EACH (parameter, written->parameters)
        PUSH(values, part_evaluate(&scope, parameter.value, &succeeds));
    if (!values.count)
        PUSH(values, part_evaluate(&scope, written->content, &succeeds));
    output_parts_add_payload(&parts, written, values);
    output_parts_add_sources(&parts, &scope);
    host_output_tell(code, context->state->at, "returns", parts);
}
