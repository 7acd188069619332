/* An invoked chart is not made at run time. Each chart that an <invoke> can name has an instance
 * that waits idle, and starting it only sets its phase. When it ends or is cancelled, all its
 * variables are reset, ready for the next start. Anything else that is invoked is a service of the
 * host, whose results arrive as inputs. */
#include "lower/semantics/invoke.h"

#include "data/evaluate.h"
#include "data/host_output.h"
#include "data/nonstandard.h"
#include "data/object.h"
#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "lower/events/delivery.h"
#include "lower/events/input.h"
#include "lower/events/queue.h"
#include "lower/events/system_variable.h"
#include "lower/events/timer.h"
#include "lower/semantics/binding.h"
#include "lower/semantics/exit.h"
#include "lower/semantics/finalize.h"
#include "lower/structure/configuration.h"
#include "lower/structure/instance.h"
#include "read/load.h"

#include <string.h>

enum { MOST_INSTANCES = 256 };

/* An <invoke> whose attributes have been evaluated. */
typedef struct {
    Invocation *invocation;
    Value type, source, content;
    Values arguments;
    bool typed_as_chart;
} Starting;

static void service_output(const Scope *scope, const Starting *starting) {
    const Invoke *invoke = starting->invocation->invoke;
    OutputParts parts = {0};
    output_part_add(&parts, "type", invoke->type, starting->type);
    output_part_add(&parts, "src", invoke->source, starting->source);
    output_part_add(&parts, "content", invoke->payload.content, starting->content);
    output_parts_add_payload(&parts, &invoke->payload, starting->arguments);
    if (invoke->autoforward)
        PUSH(parts, (OutputPart){"autoforward", .value = value_constant(constant_boolean(true))});
    output_parts_add_sources(&parts, scope);
    host_output_tell(scope->code, invoke->at, "invokes", parts);
}

/* `what` describes the service. */
static void service_start(Scope *scope, const Starting *starting, const char *what) {
    Invocation *invocation = starting->invocation;
    const Invoke *invoke = invocation->invoke;
    pass_learn(invocation_is_hosted(invocation));
    pass_skipped(invoke->at, string_format("<invoke> of %s, which may finish or fail", what));
    finalize_skip(scope, invoke);
    inputs_add_results(invocation);
    code_set(scope->code, invocation->status, INVOCATION_HOSTED);
    service_output(scope, starting);
    scope_act_on_host(scope);
}

/* The <invoke> may well start a chart, but lurch cannot follow it. */
static void chart_unread(Scope *scope, const Starting *starting, const char *what) {
    pass.model->doubtful = true;
    service_start(scope, starting, what);
}

/* The <invoke> names no chart that lurch can read. `is_chart` says that it was meant to. */
static void chart_missing(Scope *scope, const Starting *starting, const char *what, bool is_chart) {
    pass.model->doubtful |= is_chart && !pass.settings->closed;
    if (pass.settings->closed)
        scope_throw(scope, starting->invocation->invoke->at,
                    string_format("cannot invoke %s", what));
    else
        service_start(scope, starting, what);
}

static bool would_recurse(const Invocation *invocation, const Chart *chart) {
    for (; invocation; invocation = invocation->parent->invoked_by)
        if (invocation->parent->chart == chart)
            return true;
    return false;
}

static Instance *child_find(Invocation *invocation, const Chart *chart) {
    EACH (child, invocation->children)
        if (child->chart == chart)
            return child;
    if (would_recurse(invocation, chart) || charts.instances.count >= MOST_INSTANCES)
        return NULL;
    Instance *child = instance_add(chart, invocation);
    PUSH(invocation->children, child);
    instance_prepare(child);
    return child;
}

/* Stores the parameters in the child's variables. The child should get its own copy of an object,
 * which lurch does not make, so an object that can change arrives as unknown. */
static void arguments_give(Scope *scope, const Starting *starting, Instance *child) {
    EACH (parameter, starting->invocation->invoke->payload.parameters) {
        Slot *slot = datamodel_find(child->datamodel, parameter.name);
        Value value = starting->arguments.items[parameter_at];
        if (!instance_is_given(child, parameter.name))
            continue;
        bool shared = type_varies(value.type) || type_kinds(value.type) & ATOM_FUNCTION;
        scope_store(scope, slot, NULL, shared ? value_unknown() : value, parameter.value->at);
    }
}

/* How the parent could tell that this event is from an earlier run of its child, or NULL. */
static const char *run_told_by(const Invoke *invoke, const Event *event) {
    if (!invoke->id && invoke->has_finalize)
        return "<finalize> and no id";
    bool id_is_read = event_field_is_read(event, "invokeid") ||
                      (event->type == EVENT_PLATFORM && event_field_is_read(event, "name"));
    if (!invoke->id && invoke->id_location && id_is_read)
        return "an idlocation";
    if (event->type == EVENT_EXTERNAL && event_field_is_read(event, "origin"))
        return "events whose origin is read";
    return NULL;
}

/* Each run of an <invoke> is a new session, and has a new id unless the chart gives one. But lurch
 * has one name for all the runs, so events that are still queued from the last run would be taken
 * for the new run's. Where the parent could tell the difference, the path is cut. */
static void leftovers_check(const Scope *scope, const Invocation *invocation) {
    Queue *queue = queue_external(invocation->parent);
    Exprs tests = {0};
    const char *reason = NULL;
    EACH (event, queue->events) {
        const char *told_by = string_equal(event->invoke_id, invocation->id)
                                  ? run_told_by(invocation->invoke, event)
                                  : NULL;
        reason = reason ? reason : told_by;
        if (told_by)
            PUSH(tests, queue_holds(queue, event));
    }
    if (!reason)
        return;
    const char *message =
        string_format("an <invoke> with %s starts again while its old events are queued", reason);
    code_fault_when(scope->code, expr_any(tests), pass_cut(invocation->invoke->at, message));
}

static void chart_start(Scope *scope, const Starting *starting, const Chart *chart) {
    Instance *child = child_find(starting->invocation, chart);
    if (!child) {
        chart_unread(scope, starting, "a chart that is one too many to follow");
        return;
    }
    leftovers_check(scope, starting->invocation);
    arguments_give(scope, starting, child);
    binding_at_start(child); /* before its guards, which would otherwise read undefined data */
    code_set(scope->code, child->phase, PHASE_STARTING);
}

static void source_case(Scope *scope, const char *source, void *data) {
    const Starting *starting = data;
    const Invoke *invoke = starting->invocation->invoke;
    typedef struct {
        const Chart *chart;
        const char *why_not;
    } Reading;
    TABLE(Reading, readings, UNTIL_RESTART);
    Reading *reading = RECORD(readings, TEXT_KEY(source, invoke));
    if (source && !reading->chart && !reading->why_not)
        reading->chart = chart_read_invoked(source, invoke->at, &reading->why_not);
    if (reading->chart)
        chart_start(scope, starting, reading->chart);
    else if (!source)
        chart_missing(scope, starting, "an unnamed service", false);
    else if (starting->typed_as_chart || strstr(source, ".scxml") || strstr(source, ".xml"))
        chart_missing(scope, starting, string_format("'%s' (%s)", source, reading->why_not), true);
    else
        chart_missing(scope, starting, string_format("'%s'", source), false);
}

static void content_start(Scope *scope, const Starting *starting) {
    Value content = starting->content;
    Stmt *by_tag = stmt_switch(content.tag);
    if (content.type.unknown) {
        chart_unread(scope, starting, "unknown content");
        return;
    }
    EACH (tag, content.type.tags) {
        const Atom *atom = atom_get(tag);
        Scope branch = scope_case(scope, by_tag, tag);
        if (atom->kind == ATOM_DOCUMENT && atom->node->chart)
            chart_start(&branch, starting, atom->node->chart);
        else if (atom->kind == ATOM_STRING && strstr(atom->constant.string, "<scxml"))
            chart_unread(&branch, starting, "a chart that is given as a string");
        else
            chart_missing(&branch, starting, "content that is no chart", starting->typed_as_chart);
    }
    code_close(scope->code, by_tag);
}

static void type_case(Scope *scope, const char *type, void *data) {
    Starting starting = *(const Starting *)data;
    const Invoke *invoke = starting.invocation->invoke;
    starting.typed_as_chart = type != NULL;
    if (type && !string_equal(type, SCXML_INVOKE_TYPE))
        nonstandard_warn(scope, invoke->type->at,
                         string_format("a platform need not know the <invoke> type '%s'", type),
                         type_names_chart(type) ? "write " SCXML_INVOKE_TYPE : NULL);
    if (type && !type_names_chart(type))
        chart_missing(scope, &starting, string_format("the service '%s'", type), false);
    else if (invoke->payload.content && !invoke->source)
        content_start(scope, &starting);
    else if (!cases_lower(scope, starting.source, source_case, &starting))
        service_start(scope, &starting, invoke->source->text);
}

static void invocation_start(Code *code, Invocation *invocation) {
    const Invoke *invoke = invocation->invoke;
    Context context = {
        .instance = invocation->parent, .kind = CONTEXT_INVOKE, .state = invocation->state};
    TryBlock try_block;
    Scope outer = chart_scope(&context, code), scope = scope_try(&outer, &try_block);
    Starting starting = {.invocation = invocation};
    code_set(code, invocation->status, INVOCATION_NONE);
    if (invoke->id_location)
        assignment_store(&scope, invoke->id_location, value_string(invocation->id));
    starting.type = attribute_evaluate(&scope, invoke->type);
    starting.source = attribute_evaluate(&scope, invoke->source);
    starting.content = attribute_evaluate(&scope, invoke->payload.content);
    EACH (parameter, invoke->payload.parameters)
        PUSH(starting.arguments, attribute_evaluate(&scope, parameter.value));
    if (!cases_lower(&scope, starting.type, type_case, &starting))
        service_start(&scope, &starting, invoke->type->text);
    scope_end_try(&outer, &try_block);
}

static void starts_build(Code *code, Instance *instance, const State *root) {
    (void)root;
    EACH (invocation, instance->invocations) {
        Code start = {0};
        invocation_start(&start, invocation);
        code_when(code, expr_is(expr_variable(invocation->status), INVOCATION_PENDING), start);
    }
}

void invocations_start(Code *code, Instance *instance) {
    state_procedure_call(code, "invoke from", instance, instance->chart->root, starts_build);
}

void instance_drop_events(Code *code, Instance *instance) {
    timers_cancel_all(code, instance);
    queue_clear(code, queue_internal(instance), NULL);
    queue_clear(code, queue_external(instance), NULL);
}

static Procedure *clearing_build(Instance *instance) {
    Code code = {0};
    instance_drop_events(&code, instance);
    code_reset(&code, instance->phase);
    return model_add_procedure(pass.model, string_format("clear %s", instance->name),
                               instance->chart->at, code);
}

static Procedure *clearing_of(Instance *instance) {
    TABLE(Procedure *, procedures, ONE_PASS);
    return MEMOIZED(procedures, KEY(instance), clearing_build(instance));
}

void instance_clear(Code *code, Instance *instance) {
    code_call(code, clearing_of(instance));
}

void instance_complete_clearing(Instance *instance) {
    Code *code = &clearing_of(instance)->body;
    EACH (variable, instance->variables)
        if (variable != instance->phase)
            code_reset(code, variable);
    datamodel_reset(code, instance->datamodel);
}

static void child_cancel(Code *code, Instance *child) {
    const State *root = child->chart->root;
    Expr *phase = expr_variable(child->phase);
    Code leave = {0}, end = {0};
    binding_at_start(child);
    code_set(&leave, child->phase, PHASE_CANCELLED);
    exit_below(&leave, child, root, root, true);
    code_when(&end, expr_is(phase, PHASE_RUNNING), leave);
    instance_clear(&end, child);
    code_when(code, expr_not(expr_is(phase, PHASE_IDLE)), end);
}

void invocation_cancel(Code *code, Invocation *invocation) {
    if (*invocation_is_hosted(invocation)) {
        Code cancel = {0};
        const Invoke *invoke = invocation->invoke;
        const Node *named = invoke->source ? invoke->source : invoke->type;
        code_mark(&cancel, MARK_HOST, 0);
        host_output_tell(
            &cancel, invoke->at,
            string_format("stops the service%s%s", named ? " " : "", named ? named->text : ""),
            (OutputParts){0});
        code_when(code, expr_is(expr_variable(invocation->status), INVOCATION_HOSTED), cancel);
    }
    code_set(code, invocation->status, INVOCATION_NONE);
    EACH (child, invocation->children)
        child_cancel(code, child);
}

void invocations_handle_external(Code *code, Instance *instance, Event *event) {
    bool from_child = event->sender && event->invoke_id;
    Invocations concerned = from_child ? instance->invocations : instance->forwarding;
    EACH (invocation, concerned) {
        if (from_child && string_equal(event->invoke_id, invocation->id))
            finalize_run(code, invocation, event);
        for (int i = 0; i < invocation->children.count && invocation->invoke->autoforward; i++) {
            Instance *child = invocation->children.items[i];
            Code forward = {0};
            deliver_to(&forward, instance, child, event, payload_contents(event->payload));
            code_when(code, instance_is_alive(child), forward);
        }
    }
}

Expr *invocations_forwarding(Instance *instance) {
    Expr *forwarding = expr_integer(0);
    EACH (invocation, instance->forwarding)
        EACH (child, invocation->children)
            forwarding = expr_or(forwarding, instance_is_alive(child));
    return forwarding;
}
