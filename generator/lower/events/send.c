/* The type, the target and the event of a <send> may all be computed, but each can have only a few
 * values. So the <send> becomes nested switches over those three, and each innermost case knows its
 * event and its recipient. It puts the event in a queue, arms a timer, acts on the host, or raises
 * an error. */
#include "lower/events/send.h"

#include "data/evaluate.h"
#include "data/host_output.h"
#include "data/nonstandard.h"
#include "data/observation.h"
#include "data/pass.h"
#include "data/scope.h"
#include "lower/events/delivery.h"
#include "lower/events/happening.h"
#include "lower/events/queue.h"
#include "lower/events/restart.h"
#include "lower/events/send_delay.h"
#include "lower/events/send_route.h"
#include "lower/events/system_variable.h"
#include "lower/events/timer.h"
#include "lower/structure/configuration.h"
#include "lower/structure/descriptor.h"
#include "lower/structure/instance.h"

/* A <send> whose attributes have been evaluated. */
typedef struct {
    const Action *action;
    const char *id;
    Value name, target, type;
    Expr *delay;
    Value host_delay; /* in its place, if the <send> is plainly for the host */
    PayloadSlots *payload;
    Values parameters, row;
    Route route; /* of the case being lowered */
    const char *written_target;
} Sending;

static const char *attribute_text(const Node *attribute) {
    return !attribute ? NULL : node_string(attribute) ? node_string(attribute) : attribute->text;
}

static void send_observe(Code *code, const Sending *sending) {
    const Send *send = &sending->action->send;
    if (!pass.settings->for_tests)
        return;
    Observation observation = {
        OBSERVED_SEND, sending->action->at, send->event ? attribute_text(send->event) : "",
        .target = attribute_text(send->target), .delay = attribute_text(send->delay)};
    Values values = {0};
    PUSH(values, sending->name);
    EACH (value, sending->parameters) {
        PUSH(observation.keys,
             send->payload.parameters.count ? send->payload.parameters.items[value_at].name : "");
        PUSH(values, value);
    }
    observation_add(code, observation, values);
}

/* The delayed <send> to the host that a <cancel> of this id takes back, or NULL. */
static const Action **held_by_host(const Instance *instance, const char *id) {
    TABLE(const Action *, sends, UNTIL_RESTART);
    return RECORD(sends, TEXT_KEY(id, instance));
}

/* The place that keeps an id which lurch makes up stands for that id. */
static const char *id_spell(const Send *send) {
    return send->id_location ? send->id_location->text : send->id;
}

static Value delay_in_milliseconds(const Sending *sending) {
    if (!sending->action->send.delay)
        return value_constant(constant_number(0));
    return sending->delay ? value_number(expr_binary(EXPR_DIVIDE, expr_to_real(sending->delay),
                                                     expr_real(time_scale())))
                          : sending->host_delay;
}

static void send_output(const Scope *scope, Code *code, const Sending *sending, bool to_itself) {
    const Send *send = &sending->action->send;
    OutputParts parts = {0};
    if (!pass.settings->comparison)
        return;
    output_part_add(&parts, "", send->event, sending->name);
    if (!to_itself) {
        output_part_add(&parts, "target", send->target, sending->target);
        if (!node_string(send->type) || !route_is_scxml(node_string(send->type)))
            output_part_add(&parts, "type", send->type, sending->type);
        PUSH(parts, (OutputPart){"delay", send->delay, .value = delay_in_milliseconds(sending)});
        if (send->delay && sending->id) {
            const Action **held = held_by_host(scope->context->instance, sending->id);
            pass.learned |= !*held;
            *held = sending->action;
            PUSH(parts, (OutputPart){"id", .value = value_string(id_spell(send))});
        }
    }
    output_parts_add_payload(&parts, &send->payload, sending->parameters);
    output_parts_add_sources(&parts, scope);
    host_output_tell(code, sending->action->at, "sends", parts);
}

/* A listener hears a delayed event when its timer fires, which timer_move_add tells of. Its payload
 * is known only here. */
static void listeners_output(const Scope *scope, Code *code, const Sending *sending) {
    Code tell = {0};
    send_output(scope, &tell, sending, true);
    code_when(code, sending->parameters.count ? expr_integer(1) : expr_is(sending->delay, 0), tell);
}

static void host_send(const Scope *scope, const Sending *sending, const char *target) {
    if (!pass.settings->closed && target)
        pass_assume(string_format("what is sent to '%s' goes to the host", target));
    if (string_equal(target, "#_parent"))
        pass.model->doubtful = true;
    if (sending->target.type.unknown || sending->type.type.unknown)
        pass_skipped(sending->action->at, "<send> to an unknown target, taken to be the host");
    send_observe(scope->code, sending);
    send_output(scope, scope->code, sending, false);
    scope_act_on_host(scope);
}

static void communication_fail(const Scope *scope, const Sending *sending) {
    error_raise(scope, "error.communication", sending->action->at,
                string_format("'%s' cannot be reached", sending->written_target));
    code_leave(scope->code, scope->try_block->block);
}

static Event *event_make(const Scope *scope, const Sending *sending, const char *name,
                         Instance *recipient, bool delayed) {
    const Instance *sender = scope->context->instance;
    bool internal = sending->route.kind == ROUTE_INTERNAL;
    Event event =
        event_from(scope, name, internal ? EVENT_INTERNAL : EVENT_EXTERNAL, sending->action->at);
    event.recipient = recipient;
    event.send_id = sending->id;
    event.payload = sending->payload;
    if (sender->invoked_by && sender->invoked_by->parent == recipient)
        event.invoke_id = sender->invoked_by->id;
    return event_find(event, delayed || sending->id || internal ? sending->action : NULL);
}

/* A <send> with an idlocation gets a new id each time that it runs, but lurch has only one for it.
 * So if the chart reads that id from an event, the path is cut where an older event has it too. */
static void old_id_check(const Scope *scope, const Sending *sending, const Event *event) {
    if (!sending->action->send.id_location || !event_field_is_read(event, "sendid"))
        return;
    Queue *queue = event->type == EVENT_INTERNAL ? queue_internal(event->recipient)
                                                 : queue_external(event->recipient);
    code_fault_when(
        scope->code, queue_holds(queue, event),
        pass_cut(sending->action->at,
                 "a <send> with an idlocation runs again while its old event is queued"));
}

/* A delayed event whose recipient has ended is lost, where a platform may raise an error. */
static void loss_note(const Event *event) {
    Instance *sender = event->sender, *recipient = event->recipient;
    if (recipient != sender && !event->invoke_id && !expr_always(instance_is_alive(recipient), 1) &&
        chart_awaits(sender->chart, "error.communication"))
        pass_skipped(event->at, string_format("error.communication if '%s' ends during the delay",
                                              recipient->name));
}

/* A host can listen to the events that a chart sends to itself. One that the chart does not await,
 * other than by `*`, is taken to be meant for the host. */
static bool is_for_listeners(const Instance *instance, const char *name) {
    const Descriptor *descriptor = descriptor_find(instance->chart, name);
    for (; descriptor->wider; descriptor = descriptor->wider)
        EACH (transition, descriptor->own)
            if (!names_contain(transition->events, "*"))
                return false;
    return !pass.settings->closed;
}

static void event_post(Scope *scope, const Sending *sending, const char *name,
                       Instance *recipient) {
    Instance *sender = scope->context->instance;
    Expr *at_once = expr_is(sending->delay, 0);
    Code now = {0}, later = {0};
    if (!expr_always(at_once, 0)) {
        Scope branch = scope_branch(scope, &now, at_once);
        Event *event = event_make(scope, sending, name, recipient, false);
        delivery_note(scope->context, event);
        old_id_check(&branch, sending, event);
        if (event->type == EVENT_INTERNAL)
            deliver_internally(&branch, event, sending->row);
        else
            deliver_to(&now, sender, recipient, event, sending->row);
        if (event->invoke_id)
            restart_mark_answer(&now, sender);
    }
    if (!expr_always(at_once, 1)) {
        Scope branch = scope_branch(scope, &later, expr_not(at_once));
        Event *event = event_make(scope, sending, name, recipient, true);
        delivery_note(scope->context, event);
        old_id_check(&branch, sending, event);
        loss_note(event);
        event->for_listeners =
            recipient == sender && event->type != EVENT_INTERNAL && is_for_listeners(sender, name);
        timer_arm(&branch, sending->action, event, sending->row, sending->delay);
    }
    code_if(scope->code, at_once, now, later);
}

/* A delayed event can also go to a child that starts at the end of this macrostep. */
static Expr *is_reachable(const Sending *sending, const Instance *sender, Instance *recipient) {
    const Invocation *invocation = recipient->invoked_by;
    Expr *alive = instance_is_alive(recipient);
    if (!invocation || invocation->parent != sender || invocation->children.count > 1)
        return alive;
    return expr_or(alive, expr_and(expr_not(expr_is(sending->delay, 0)),
                                   expr_is(expr_variable(invocation->status), INVOCATION_PENDING)));
}

/* Sends to the first of the route's recipients that is alive. If none is, that is
 * error.communication. */
static void chart_send(Scope *scope, const Sending *sending, const char *name) {
    Instance *sender = scope->context->instance;
    Stmt *sent = stmt_open(STMT_BLOCK);
    Scope rest = scope_branch(scope, &sent->body, expr_integer(1));
    EACH (recipient, sending->route.recipients) {
        bool to_parent = sender->invoked_by && sender->invoked_by->parent == recipient;
        Expr *reachable = recipient == sender || to_parent
                              ? expr_integer(1)
                              : is_reachable(sending, sender, recipient);
        Code code = {0};
        Scope branch = scope_branch(scope, &code, reachable);
        if (to_parent)
            code_leave_when(&code, expr_is(expr_variable(sender->phase), PHASE_CANCELLED), sent);
        if (recipient == sender && is_for_listeners(sender, name)) {
            code_mark(&code, MARK_HOST, 0);
            send_observe(&code, sending);
            listeners_output(scope, &code, sending);
        }
        event_post(&branch, sending, name, recipient);
        if (expr_always(reachable, 1) && !sent->left) {
            code_append(scope->code, code);
            return;
        }
        code_leave(&code, sent);
        code_when(rest.code, reachable, code);
        if (expr_always(reachable, 1))
            break;
    }
    if (sending->route.or_host) {
        send_output(scope, rest.code, sending, false);
        scope_act_on_host(&rest);
    } else if (!rest.code->last || rest.code->last->kind != STMT_LEAVE) {
        communication_fail(&rest, sending);
    }
    code_close(scope->code, sent);
}

/* No chart can take an event whose name is missing or unknown. */
static void unnamed_send(const Scope *scope, const Sending *sending) {
    send_output(scope, scope->code, sending, false);
    scope_act_on_host(scope);
}

static void name_case(Scope *scope, const char *name, void *data) {
    const Sending *sending = data;
    if (!name && sending->action->send.event)
        scope_throw(scope, sending->action->at, "the event's name is undefined");
    else if (!name && pass.settings->closed)
        scope_throw(scope, sending->action->at, "the <send> names no event");
    else if (!name)
        unnamed_send(scope, sending);
    else if (sending->route.kind == ROUTE_INTERNAL)
        event_post(scope, sending, name, scope->context->instance);
    else
        chart_send(scope, sending, name);
}

static void target_warn(const Scope *scope, const Sending *sending, const char *target) {
    const Send *send = &sending->action->send;
    if (!target || !*target)
        return;
    bool names_session = string_starts(target, "#_scxml_") && node_string(send->target);
    if (names_session || !string_starts(target, "#_"))
        nonstandard_warn(scope, send->target->at,
                         string_format("where the target '%s' leads is up to the platform", target),
                         NULL);
    if (sending->route.kind == ROUTE_INTERNAL && send->delay)
        nonstandard_warn(scope, send->delay->at, "a <send> to #_internal may not have a delay",
                         "leave out the target, to use the chart's external queue");
}

static void target_case(Scope *scope, const char *target, void *data) {
    Sending sending = *(const Sending *)data;
    sending.route = route_find(scope->context->instance, target);
    sending.written_target = target;
    target_warn(scope, &sending, target);
    RouteKind kind = sending.route.kind;
    if (kind == ROUTE_HOST || (sending.route.or_host && !sending.route.recipients.count)) {
        host_send(scope, &sending, target);
    } else if (kind == ROUTE_UNREACHABLE) {
        communication_fail(scope, &sending);
    } else if (kind == ROUTE_INVALID) {
        scope_throw(scope, sending.action->at, string_format("'%s' is no target", target));
    } else if (pass.settings->semantics != SEMANTICS_SCXML) {
        fail_at(sending.action->at, "a <send> to a chart needs `semantics scxml`, since the other "
                                    "semantics have no queues");
    } else if (!cases_lower(scope, sending.name, name_case, &sending)) {
        pass_skipped(sending.action->at, string_format("<send> of the unknown event %s",
                                                       sending.action->send.event->text));
        pass.model->doubtful = true;
        unnamed_send(scope, &sending);
    }
}

/* Whether the target may be the address of a chart, such as #_parent or #_INVOKEID. */
static bool addresses_chart(const Scope *scope, const Sending *sending) {
    Constants targets;
    Expr *which;
    if (!value_enumerate(sending->target, &targets, &which))
        return false;
    EACH (target, targets)
        if (string_starts(constant_to_string(target), "#_") &&
            route_find(scope->context->instance, constant_to_string(target)).recipients.count)
            return true;
    return false;
}

static void type_warn(const Scope *scope, const Sending *sending, const char *type) {
    if (!type || string_equal(type, SCXML_PROCESSOR) ||
        (string_equal(type, SCXML_INVOKE_TYPE) && addresses_chart(scope, sending)))
        return;
    nonstandard_warn(scope, sending->action->send.type->at,
                     string_format("a platform need not know the <send> type '%s'", type),
                     route_is_scxml(type) ? "leave it out, or write " SCXML_PROCESSOR : NULL);
}

static void type_case(Scope *scope, const char *type, void *data) {
    Sending *sending = data;
    type_warn(scope, sending, type);
    if (!route_is_scxml(type) && !pass.settings->closed && addresses_chart(scope, sending)) {
        pass_skipped(sending->action->at,
                     string_format("<send> to a chart with the unknown type '%s'", type));
        pass.model->doubtful = true;
    }
    if (route_is_scxml(type) && cases_lower(scope, sending->target, target_case, sending))
        return;
    if (route_is_scxml(type) || !pass.settings->closed)
        host_send(scope, sending, NULL);
    else
        scope_throw(scope, sending->action->at,
                    string_format("no event processor has the type '%s'", type));
}

static bool is_constant_text(const Node *attribute) {
    return !attribute || (attribute->kind == NODE_CONSTANT && attribute->constant.string);
}

/* If so, the event and its payload matter only for the errors that evaluating them can raise. */
static bool is_plainly_for_host(Instance *sender, const Send *send) {
    if (is_constant_text(send->type) && send->type && !route_is_scxml(send->type->constant.string))
        return true;
    return send->target && is_constant_text(send->target) &&
           route_find(sender, send->target->constant.string).kind == ROUTE_HOST;
}

/* A computed name is also stored in a slot, only so that it becomes unknown if each pass finds more
 * names. */
static Value name_evaluate(Scope *scope, const Action *action) {
    Value name = attribute_evaluate(scope, action->send.event);
    if (is_constant_text(action->send.event) || type_kinds(name.type) & ATOM_REFERENCE)
        return name;
    TABLE(Slot *, slots, UNTIL_RESTART);
    Slot *names =
        MEMOIZED(slots, KEY(action, scope->datamodel),
                 slot_new((Slot){.key = "eventexpr", .at = action->at, .role = ROLE_SCRATCH}));
    slot_learn(names, name.type);
    return slot_is_unknown(names) ? value_unknown() : name;
}

static void attributes_evaluate(Scope *scope, Sending *sending) {
    const Action *action = sending->action;
    const Send *send = &action->send;
    Scope rest = *scope;
    sending->type = attribute_evaluate(scope, send->type);
    sending->target = attribute_evaluate(scope, send->target);
    if (is_plainly_for_host(scope->context->instance, send)) {
        rest.use = pass.settings->comparison ? scope->use : USE_OUTPUT;
        if (happening_is_named(HAPPENING_SENT, NULL) || pass.settings->comparison)
            sending->name = attribute_evaluate(scope, send->event);
        else if (send->event)
            sending->name = evaluate(&rest, send->event);
        if (send->delay)
            sending->host_delay = delay_check(&rest, send->delay);
        sending->parameters = payload_evaluate(&rest, &send->payload);
        return;
    }
    sending->name = name_evaluate(scope, action);
    sending->delay = delay_evaluate(scope, send->delay);
    if (!payload_is_empty(&send->payload)) {
        sending->payload = payload_slots_of(action, scope->datamodel, action->at);
        sending->parameters = payload_evaluate(scope, &send->payload);
        sending->row = payload_pack(sending->payload, &send->payload, sending->parameters);
    }
}

static void sent_case(Scope *scope, const char *name, void *unnamed) {
    Occurrence occurrence = *(Occurrence *)unnamed;
    occurrence.name = name;
    if (name)
        happening_occur(scope->code, occurrence);
}

/* Shows the <send> to traces and to the requirements. */
static void sending_announce(Scope *scope, const Sending *sending) {
    const Send *send = &sending->action->send;
    if (!send->event)
        return;
    Text text = {0};
    text_print(&text, "sends %s", attribute_text(send->event));
    if (node_string(send->target))
        text_print(&text, " to %s", node_string(send->target));
    if (send->delay)
        text_print(&text, " in %s", attribute_text(send->delay));
    pass_tell(scope->code, (Telling){text_string(&text), .claim = NONE});
    Instance *sender = scope->context->instance;
    Occurrence unnamed = {HAPPENING_SENT,
                          sender,
                          .written = send->event,
                          .send = send,
                          .for_host = is_plainly_for_host(sender, send),
                          .scope = scope};
    if (happening_is_named(HAPPENING_SENT, NULL) &&
        !cases_lower(scope, sending->name, sent_case, &unnamed))
        happening_occur(scope->code, unnamed);
}

/* For `lurch diff`, an id must stay the same when lines move. */
static const char *id_make(const Instance *sender, const Action *send) {
    if (!pass.settings->comparison)
        return string_format("%s.send.%d.%d", sender->name, send->at.line, send->at.column);
    TABLE(int, namesakes, UNTIL_RESTART);
    TABLE(int, ordinals, UNTIL_RESTART);
    const char *stem = string_format("%s.send.%s", sender->name, send->send.id_location->text);
    return string_format(
        "%s.%d", stem,
        MEMOIZED(ordinals, KEY(sender, send), ++*RECORD(namesakes, TEXT_KEY(stem, NULL))));
}

void send_lower(Scope *scope, const Action *send) {
    Sending sending = {.action = send, .id = send->send.id};
    if (send->send.id_location) {
        sending.id = id_make(scope->context->instance, send);
        assignment_store(scope, send->send.id_location, value_string(sending.id));
    }
    scope->try_block->send_id = sending.id;
    attributes_evaluate(scope, &sending);
    sending_announce(scope, &sending);
    if (!cases_lower(scope, sending.type, type_case, &sending))
        host_send(scope, &sending, NULL);
    scope->try_block->send_id = NULL;
}

static void id_case(Scope *scope, const char *id, void *unused) {
    (void)unused;
    if (!id)
        return;
    timers_cancel(scope->code, scope->context->instance, id);
    const Action *held = *held_by_host(scope->context->instance, id);
    if (held)
        host_output_tell(scope->code, held->at, string_format("cancels %s", id_spell(&held->send)),
                         (OutputParts){0});
}

void cancel_lower(Scope *scope, const Action *cancel) {
    if (cases_lower(scope, attribute_evaluate(scope, cancel->value), id_case, NULL))
        return;
    OutputPart id = {"", cancel->value, .value = value_unknown()};
    host_output_tell(scope->code, cancel->at, "cancels", (OutputParts){&id, 1, 1});
    pass_skipped(cancel->at, string_format("<cancel> of the unknown id %s", cancel->value->text));
    pass.model->doubtful = true;
}
