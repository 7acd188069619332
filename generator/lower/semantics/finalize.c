/* A <finalize> with content is one procedure for all of the child's events. An empty one copies
 * back each location that the <invoke> passed, from the member of the event's data that has its
 * name. Which members there are differs from event to event, so that code is made for each. */
#include "lower/semantics/finalize.h"

#include "data/escape.h"
#include "data/evaluate.h"
#include "data/member.h"
#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "lower/semantics/action.h"
#include "lower/structure/configuration.h"

static bool is_copied_back(const Invoke *invoke, Parameter parameter) {
    return invoke->has_finalize && !invoke->finalize.count && parameter.is_location;
}

/* Assigns the member of `data`, the event's, to the parameter's location, if it has that member. */
static void location_update(Scope *scope, Parameter parameter, Value data) {
    Location at = parameter.value->at;
    Node whole = {.kind = NODE_OPAQUE, .at = at, .text = "_event.data"};
    Node member = {.kind = NODE_MEMBER,
                   .at = at,
                   .text = string_format("_event.data.%s", parameter.name),
                   .a = &whole};
    Value key = value_string(parameter.name);
    Value object = data.type.unknown
                       ? data
                       : value_make(data.tag, NULL, type_restrict(data.type, ATOM_OBJECT));
    if (type_is_empty(object.type))
        return;
    Value exists = member_exists(scope, object, key, &member);
    if (exists.type.unknown) {
        assignment_store(scope, parameter.value, value_unknown());
        return;
    }
    Expr *returned = expr_and(value_is_kind(data, ATOM_OBJECT), value_truth(exists));
    if (expr_always(returned, 0))
        return;
    Code update = {0};
    Scope branch = scope_branch(scope, &update, returned);
    assignment_store(&branch, parameter.value, member_load(&branch, object, key, &member));
    code_when(scope->code, returned, update);
}

static void locations_update(const Scope *scope, const Invoke *invoke, const Event *event) {
    EACH (parameter, invoke->payload.parameters) {
        if (!event->payload || !is_copied_back(invoke, parameter))
            continue;
        TryBlock try_block;
        Scope inner = scope_try(scope, &try_block);
        location_update(&inner, parameter, field_read(event->payload->data));
        scope_end_try(scope, &try_block);
    }
}

static Procedure *content_build(const Context *context) {
    const Invocation *invocation = context->invocation;
    Code body = {0};
    Scope scope = chart_scope(context, &body);
    block_lower(&scope, invocation->invoke->finalize);
    return model_add_procedure(pass.model, string_format("finalize %s", invocation->id),
                               invocation->invoke->at, body);
}

void finalize_run(Code *code, const Invocation *invocation, const Event *event) {
    TABLE(Procedure *, procedures, ONE_PASS);
    Context context = {.instance = invocation->parent,
                       .kind = CONTEXT_FINALIZE,
                       .state = invocation->state,
                       .invocation = invocation};
    Code run = {0};
    Scope scope = chart_scope(&context, &run);
    code_call(&run, MEMOIZED(procedures, KEY(invocation), content_build(&context)));
    locations_update(&scope, invocation->invoke, event);
    code_when(code, state_is_active(invocation->parent, invocation->state), run);
}

void finalize_skip(const Scope *scope, const Invoke *invoke) {
    if (invoke->finalize.count)
        pass_skipped(invoke->finalize.items[0]->at, "<finalize> of a service of the host");
    block_make_unknown(scope, invoke->finalize);
    EACH (parameter, invoke->payload.parameters) {
        const char *name = location_root(parameter.value);
        if (name && is_copied_back(invoke, parameter))
            escape_slot(scope_find(scope, name), true);
    }
}
