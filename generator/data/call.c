#include "data/call.h"

#include "data/array.h"
#include "data/array_method.h"
#include "data/escape.h"
#include "data/evaluate.h"
#include "data/field.h"
#include "data/function.h"
#include "data/member.h"
#include "data/memo.h"
#include "data/name.h"
#include "data/pass.h"
#include "data/standard.h"

static Value host_call(const Scope *scope, const Node *call, Value callee, Values arguments) {
    bool is_charts = type_kinds(callee.type) & ATOM_FUNCTION;
    escape_type(callee.type);
    if (scope->use == USE_ACTION || (scope->use == USE_SHOWN && is_charts))
        pass_skipped(call->at, call->text);
    escape_values(arguments);
    scope_act_on_host(scope);
    return value_unknown();
}

static bool compute_method(const Constant *operands, int count, const void *name,
                           Constant *result) {
    return constant_method(operands[0], name, operands + 1, count - 1, result);
}

static Value eval_call(const Scope *scope, const Node *call) {
    Values arguments = evaluate_all_shown(scope, call->items);
    EACH (argument, arguments)
        EACH (tag, argument.type.tags)
            if (atom_get(tag)->kind == ATOM_STRING)
                name_escape_mentions(scope, node_opaque(atom_get(tag)->constant.string, call->at),
                                     true);
    return host_call(scope, call, value_unknown(), arguments);
}

static Value value_call(Scope *scope, const Node *call, Value callee) {
    Type functions = type_restrict(callee.type, ATOM_FUNCTION);
    const Atom *function = functions.tags.count == 1 ? atom_get(functions.tags.items[0]) : NULL;
    if (scope->use == USE_SETTING && functions.tags.count)
        fail_at(call->at, "a setting cannot call a function of the chart");
    if (callee.type.unknown ||
        (functions.tags.count && !(function && function_can_inline(scope, function))))
        return host_call(scope, call, callee, evaluate_all_shown(scope, call->items));
    scope = scope_in_earnest(scope);
    callee = scope->use == USE_SETTING ? callee : value_pin(scope->code, callee);
    Values arguments = evaluate_all(scope, call->items);
    scope_throw_when(scope, value_is_kind(callee, ~(unsigned)ATOM_FUNCTION), call->at,
                     string_format("'%s' is not a function", call->a->text));
    return function ? function_inline(scope, call, functions.tags.items[0], arguments)
                    : value_nothing();
}

/* The kinds of primitive that have no such method. */
static unsigned kinds_lacking(const char *method) {
    return (constant_inherits(CONSTANT_STRING, method) ? 0 : ATOM_STRING) |
           (constant_inherits(CONSTANT_NUMBER, method) ? 0 : ATOM_NUMBER) |
           (constant_inherits(CONSTANT_BOOLEAN, method) ? 0 : ATOM_BOOLEAN);
}

static Value primitive_method_call(Scope *scope, const Node *call, Value self, const char *name) {
    Values operands = {0};
    if (scope->use != USE_SETTING)
        self = value_pin(scope->code, self);
    Values arguments = evaluate_all(scope, call->items);
    unsigned lacking = type_kinds(self.type) & kinds_lacking(name);
    if (lacking && !pass.settings->closed) /* the host may have added it */
        return host_call(scope, call, self, arguments);
    scope_throw_when(scope, value_is_kind(self, lacking), call->at,
                     string_format("'%s' is not a function", call->a->text));
    PUSH(operands,
         value_make(self.tag, self.number, type_restrict(self.type, ~(lacking | ATOM_NULLISH))));
    EACH (argument, arguments)
        PUSH(operands, argument);
    Value result = value_tabulate(operands, compute_method, name);
    EACH (operand, operands) {
        escape_type(operand.type);
        if (scope->use != USE_SHOWN && !result.type.unknown)
            fields_note_other_use(operand, call->at);
    }
    return result;
}

static bool may_use_this(Value callee) {
    EACH (tag, callee.type.tags)
        if (atom_get(tag)->kind == ATOM_FUNCTION && node_contains(atom_get(tag)->node, NODE_OPAQUE))
            return true;
    return false;
}

/* The arguments may replace the object whose method is called. */
static Values arguments_after(Scope *scope, const Node *call, Value *self) {
    int ready = pass.clock;
    if (scope->use != USE_SETTING)
        *self = value_pin(scope->code, *self);
    Values arguments = evaluate_all(scope_in_earnest(scope), call->items);
    objects_review_operand(self->type, ready, ready, false);
    return arguments;
}

/* A method that strings have is taken to leave an unknown value as it is. */
static Value unknown_method_call(const Scope *scope, const Node *call, Value self,
                                 const char *name) {
    Values arguments = evaluate_all_shown(scope, call->items);
    if (!constant_method_exists(name) || type_objects(self.type).count)
        return host_call(scope, call, self, arguments);
    escape_values(arguments);
    return value_unknown();
}

static Value method_call(Scope *scope, Node *call) {
    Node *member = call->a;
    const Value *parts = evaluate_two(scope, member->a, member->b).items;
    Value self = parts[0], result;
    Constant key = {0};
    bool named = value_is_constant(parts[1], &key) && key.string;
    if (self.type.unknown || value_from_payload(self) ||
        scope_language(scope) != LANGUAGE_ECMASCRIPT)
        return unknown_method_call(scope, call, self, key.string);
    member_check_base(scope, self, member);
    if (named && type_only(self.type, ATOM_PRIMITIVE))
        return primitive_method_call(scope, call, self, key.string);
    if (named && type_only(self.type, ATOM_OBJECT | ATOM_NULLISH) &&
        type_has_only_known_arrays(self.type)) {
        Values arguments = arguments_after(scope, call, &self);
        return array_call(scope, call, self, key.string, arguments, &result)
                   ? result
                   : host_call(scope, call, self, arguments);
    }
    if (string_equal(key.string, "hasOwnProperty") && call->items.count == 1 &&
        type_only(self.type, ATOM_REFERENCE | ATOM_NULLISH)) {
        Values arguments = arguments_after(scope, call, &self);
        return member_exists(scope, self, arguments.items[0], call);
    }
    Value callee = member_load(scope, self, parts[1], member);
    if (callee.type.unknown || may_use_this(callee))
        escape_type(self.type);
    return value_call(scope, call, callee);
}

static Value call_dispatch(Scope *scope, Node *call) {
    const char *global = name_of_global(scope, call->a);
    if (global && name_is_standard(global) && scope_language(scope) == LANGUAGE_ECMASCRIPT)
        return string_equal(global, "eval") ? eval_call(scope, call)
                                            : standard_call(scope, call, global);
    if (call->a->kind == NODE_MEMBER && !name_slot(scope, call->a))
        return method_call(scope, call);
    return value_call(scope, call, evaluate(scope, call->a));
}

/* These change their object, even in a guard or a <log>, where a call is taken for a question. */
static bool is_mutator(const Node *callee) {
    return callee->kind == NODE_MEMBER &&
           string_among(callee->b->constant.string,
                        "add assign clear copyWithin defineProperties defineProperty delete fill "
                        "pop push reverse set setPrototypeOf shift sort splice unshift");
}

Value call_evaluate(Scope *scope, Node *call) {
    Value result = call_dispatch(scope, call);
    if (result.type.unknown && is_mutator(call->a) && scope->use != USE_SETTING)
        guesses_forget(scope->code);
    return result;
}
