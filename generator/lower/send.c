#include "lower/send.h"

#include "data/assignment.h"
#include "data/evaluate.h"
#include "data/pass.h"
#include "lower/cases.h"
#include "lower/configuration.h"
#include "lower/delay.h"
#include "lower/delivery.h"
#include "lower/descriptor.h"
#include "lower/route.h"
#include "lower/timer.h"

/* A <send> whose attributes have been evaluated. */
typedef struct {
    const Action *action;
    const char *id;
    Value name, target, type;
    Expr *delay;
    Parcel *parcel;
    Values row;
    Route route; /* of the case being lowered */
    const char *written_target;
} Sending;

static void host_send(const Scope *scope, const Sending *sending, const char *target) {
    if (!pass.settings->closed && target)
        pass_assume(string_format("what is sent to '%s' goes to the host", target));
    if (string_equal(target, "#_parent"))
        pass.model->doubtful = true;
    if (sending->target.type.unknown || sending->type.type.unknown)
        pass_skipped(sending->action->at, "<send> to an unknown target, taken to be the host");
    scope_act_on_host(scope);
}

static void communication_fail(const Scope *scope, const Sending *sending) {
    error_raise(scope, "error.communication", sending->action->at,
                string_format("'%s' cannot be reached", sending->written_target));
    code_leave(scope->code, scope->attempt->block);
}

static Event *event_make(const Scope *scope, const Sending *sending, const char *name,
                         Instance *recipient, bool delayed) {
    const Instance *sender = scope->site->instance;
    bool internal = sending->route.kind == ROUTE_INTERNAL;
    Event event =
        event_from(scope, name, internal ? EVENT_INTERNAL : EVENT_EXTERNAL, sending->action->at);
    event.recipient = recipient;
    event.send_id = sending->id;
    event.parcel = sending->parcel;
    if (sender->invoked_by && sender->invoked_by->parent == recipient)
        event.invoke_id = sender->invoked_by->id;
    return event_find(event, delayed || sending->id || internal ? sending->action : NULL);
}

static void event_post(Scope *scope, const Sending *sending, const char *name,
                       Instance *recipient) {
    Instance *sender = scope->site->instance;
    Expr *at_once = expr_is(sending->delay, 0);
    Code now = {0}, later = {0};
    if (!expr_always(at_once, 0)) {
        Scope branch = scope_branch(scope, &now, at_once);
        Event *event = event_make(scope, sending, name, recipient, false);
        delivery_note(scope->site, event);
        if (event->type == EVENT_INTERNAL)
            deliver_internally(&branch, event, sending->row);
        else
            deliver_to(&now, sender, recipient, event, sending->row);
    }
    if (!expr_always(at_once, 1)) {
        Scope branch = scope_branch(scope, &later, expr_not(at_once));
        Event *event = event_make(scope, sending, name, recipient, true);
        delivery_note(scope->site, event);
        timer_arm(&branch, sending->action, event, sending->row, sending->delay);
    }
    code_if(scope->code, at_once, now, later);
}

/* Hosts listen to what a chart sends to itself, so an event that it does not await is for them. */
static bool is_for_listeners(const Instance *instance, const char *name) {
    const Descriptor *descriptor = descriptor_find(instance->chart, name);
    for (; descriptor->wider; descriptor = descriptor->wider)
        EACH (transition, descriptor->own)
            if (!names_contain(transition->events, "*"))
                return false;
    return !pass.settings->closed;
}

static void chart_send(Scope *scope, const Sending *sending, const char *name) {
    Instance *sender = scope->site->instance;
    Stmt *sent = stmt_open(STMT_BLOCK);
    Scope rest = scope_branch(scope, &sent->body, expr_integer(1));
    EACH (recipient, sending->route.recipients) {
        bool to_parent = sender->invoked_by && sender->invoked_by->parent == recipient;
        Expr *reachable =
            recipient == sender || to_parent ? expr_integer(1) : instance_is_alive(recipient);
        Code code = {0};
        Scope branch = scope_branch(scope, &code, reachable);
        if (to_parent)
            code_leave_when(&code, expr_is(expr_variable(sender->phase), PHASE_CANCELLED), sent);
        if (recipient == sender && is_for_listeners(sender, name))
            code_mark(&code, MARK_HOST, 0);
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
    if (sending->route.or_host)
        scope_act_on_host(&rest);
    else if (!rest.code->last || rest.code->last->kind != STMT_LEAVE)
        communication_fail(&rest, sending);
    code_close(scope->code, sent);
}

static void name_case(Scope *scope, const char *name, void *context) {
    const Sending *sending = context;
    if (!name && sending->action->send.event)
        scope_throw(scope, sending->action->at, "the event's name is undefined");
    else if (!name && pass.settings->closed)
        scope_throw(scope, sending->action->at, "the <send> names no event");
    else if (!name)
        scope_act_on_host(scope);
    else if (sending->route.kind == ROUTE_INTERNAL)
        event_post(scope, sending, name, scope->site->instance);
    else
        chart_send(scope, sending, name);
}

static void target_case(Scope *scope, const char *target, void *context) {
    Sending sending = *(const Sending *)context;
    sending.route = route_find(scope->site->instance, target);
    sending.written_target = target;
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
        scope_act_on_host(scope);
    }
}

static void type_case(Scope *scope, const char *type, void *context) {
    Sending *sending = context;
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

/* Then its data matters only for the errors that it can raise. */
static bool is_plainly_for_host(Instance *sender, const Send *send) {
    if (is_constant_text(send->type) && send->type && !route_is_scxml(send->type->constant.string))
        return true;
    return send->target && is_constant_text(send->target) &&
           route_find(sender, send->target->constant.string).kind == ROUTE_HOST;
}

/* A computed name passes through a slot, which gives up if the names grow without end. */
static Value name_evaluate(Scope *scope, const Action *action) {
    Value name = attribute_evaluate(scope, action->send.event);
    if (is_constant_text(action->send.event) || type_kinds(name.type) & ATOM_REFERENCE)
        return name;
    TABLE(Slot *, slots, UNTIL_RESTART);
    Slot *names =
        MEMOIZED(slots, KEY(action, scope->heap),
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
    if (is_plainly_for_host(scope->site->instance, send)) {
        Node *shown[] = {send->event, send->delay};
        rest.use = USE_SHOWN;
        for (int i = 0; i < COUNT_OF(shown); i++)
            if (shown[i])
                evaluate(&rest, shown[i]);
        payload_evaluate(&rest, &send->payload);
        return;
    }
    sending->name = name_evaluate(scope, action);
    sending->delay = delay_evaluate(scope, send->delay);
    if (!payload_is_empty(&send->payload)) {
        sending->parcel = parcel_of(action, scope->heap, action->at);
        sending->row =
            parcel_pack(sending->parcel, &send->payload, payload_evaluate(scope, &send->payload));
    }
}

void send_lower(Scope *scope, const Action *send) {
    Sending sending = {.action = send, .id = send->send.id};
    if (send->send.id_location) {
        sending.id = string_format("%s.send.%d.%d", scope->site->instance->name, send->at.line,
                                   send->at.column);
        assignment_store(scope, send->send.id_location, value_string(sending.id));
    }
    scope->attempt->send_id = sending.id;
    attributes_evaluate(scope, &sending);
    if (!cases_lower(scope, sending.type, type_case, &sending))
        host_send(scope, &sending, NULL);
    scope->attempt->send_id = NULL;
}

static void id_case(Scope *scope, const char *id, void *unused) {
    (void)unused;
    if (id)
        timers_cancel(scope->code, scope->site->instance, id);
}

void cancel_lower(Scope *scope, const Action *cancel) {
    if (cases_lower(scope, attribute_evaluate(scope, cancel->value), id_case, NULL))
        return;
    pass_skipped(cancel->at, string_format("<cancel> of the unknown id %s", cancel->value->text));
    pass.model->doubtful = true;
}
