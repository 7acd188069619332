/* There are three kinds of call. One of ECMAScript's own functions is computed, by an expression of
 * the model or by a table of its results. One of the chart's functions is inlined. Anything else is
 * a call of the host: its result is unknown, and its arguments escape. A call of the first two
 * kinds that lurch cannot follow is treated like the third. */
#include "data/call.h"

#include "data/approximation.h"
#include "data/array.h"
#include "data/array_method.h"
#include "data/callback.h"
#include "data/escape.h"
#include "data/evaluate.h"
#include "data/field.h"
#include "data/guess.h"
#include "data/host.h"
#include "data/host_output.h"
#include "data/inline.h"
#include "data/keys.h"
#include "data/member.h"
#include "data/name.h"
#include "data/number.h"
#include "data/operation.h"
#include "data/pass.h"
#include "data/scope.h"
#include "data/throwing.h"

static bool compute_function(const Constant *operands, int count, const void *name,
                             Constant *result) {
    return constant_function(name, operands, count, result);
}

static bool all_constant(Values values) {
    Constant constant;
    EACH (value, values)
        if (!value_is_constant(value, &constant))
            return false;
    return true;
}

static Value is_array(Value value) {
    Values answers = {0};
    EACH (tag, value.type.tags) {
        const Object *object = atom_get(tag)->object;
        PUSH(answers, value_constant(constant_boolean(object && object->elements)));
    }
    return value.type.unknown || value_from_payload(value)
               ? value_unknown()
               : value_by_key(value.tag, value.type.tags.items, answers);
}

static Value function_compute(const char *name, Values arguments) {
    Value result;
    if (arguments.count == 1 && string_equal(name, "Array.isArray"))
        return is_array(arguments.items[0]);
    if (arguments.count == 1 && string_equal(name, "Boolean"))
        return operation_unary(
            LANGUAGE_ECMASCRIPT, OPERATOR_NOT,
            operation_unary(LANGUAGE_ECMASCRIPT, OPERATOR_NOT, arguments.items[0]));
    /* A table lists the results, so that approximation_track can judge their uses. */
    if (function_approximates(name) && arguments.count == 1) {
        result = value_tabulate(arguments, compute_function, name);
        if (!result.type.unknown)
            return result;
    }
    if (!all_constant(arguments) && number_function(name, arguments, &result))
        return result;
    EACH (argument, arguments)
        if (type_hides_sign_of_zero(argument.type) && string_among(name, "Math.atan2 Math.pow"))
            return value_unknown();
    return value_tabulate(arguments, compute_function, name);
}

static Value pure_call(Scope *scope, const Node *call, const char *name) {
    Values arguments = evaluate_all(scope, call->items);
    if (string_equal(name, "JSON.stringify") && arguments.count > 1 &&
        type_kinds(arguments.items[1].type) & ATOM_FUNCTION)
        escape_values(arguments);
    bool fractional_power = string_equal(name, "Math.pow") && arguments.count > 1 &&
                            arguments.items[1].type.numbers.real;
    Value result = approximation_track(
        scope,
        (Operation){.at = call->at,
                    .operands = arguments,
                    .compute = compute_function,
                    .context = name,
                    .approximates = function_approximates(name) || fractional_power,
                    .continuous =
                        string_among(name, "Math.abs Math.max Math.min Math.pow Math.sqrt Number")},
        function_compute(name, arguments));
    throwing_note_standard(scope, call, name, arguments);
    EACH (argument, arguments)
        if (!result.type.unknown && scope->use != USE_OUTPUT) {
            fields_note_other_use(argument, call->at);
            result.type.origins = ids_join(result.type.origins, argument.type.origins);
        }
    return result;
}

/* `name` is the text of the callee, for which name_is_standard holds. */
static Value standard_call(Scope *scope, const Node *call, const char *name) {
    if (string_starts(name, "console.")) {
        EACH (item, call->items)
            evaluate_logged(scope, item);
        return value_undefined();
    }
    if (constant_function_exists(name) || string_equal(name, "Array.isArray"))
        return pure_call(scope, call, name);
    bool needs_object =
        call->items.count &&
        string_among(name, "Object.assign Object.entries Object.keys Object.values");
    bool lists_keys = needs_object && string_equal(name, "Object.keys") && scope->use != USE_OUTPUT;
    Values arguments = lists_keys || (needs_object && node_selects(call->items.items[0]))
                           ? evaluate_all(scope_for_effects(scope), call->items)
                           : evaluate_all_as_output(scope, call->items);
    if (needs_object && !arguments.items[0].type.unknown) {
        fields_note_other_use(arguments.items[0], call->at);
        scope_throw_when(scope, value_is_kind(arguments.items[0], ATOM_NULLISH), call->at,
                         string_format("'%s' needs an object", call->text));
    }
    if (needs_object && string_equal(name, "Object.assign") && arguments.items[0].type.unknown &&
        !arguments.items[0].type.tags.count)
        host_output_skipped(scope, call);
    if (!string_equal(name, "Object.keys"))
        escape_values(arguments);
    throwing_note_standard(scope, call, name, arguments);
    return lists_keys ? keys_of(scope, call, arguments.items[0]) : value_unknown();
}

static Value host_call(const Scope *scope, const Node *call, Value callee, Values arguments) {
    bool is_charts = type_kinds(callee.type) & ATOM_FUNCTION;
    escape_type(callee.type);
    if (scope->use == USE_ACTION || (scope->use == USE_OUTPUT && is_charts))
        pass_skipped(call->at, call->text);
    escape_values(arguments);
    scope_call_host(scope, call, &arguments);
    if (call->a->kind == NODE_MEMBER)
        throwing_note_method(scope, call);
    else
        throwing_note(scope, call);
    scope->try_block->noted = call;
    return value_unknown();
}

static Values host_arguments(Scope *scope, const Node *call) {
    return pass.settings->comparison || scope->callbacks->arguments_matter(call)
               ? evaluate_all(scope_for_effects(scope), call->items)
               : evaluate_all_as_output(scope, call->items);
}

static bool compute_method(const Constant *operands, int count, const void *name,
                           Constant *result) {
    return constant_method(operands[0], name, operands + 1, count - 1, result);
}

/* The text given to `eval` is not lowered, so every variable that it mentions becomes unknown. */
static Value eval_call(const Scope *scope, const Node *call) {
    Values arguments = evaluate_all_as_output(scope, call->items);
    EACH (argument, arguments)
        EACH (tag, argument.type.tags)
            if (atom_get(tag)->kind == ATOM_STRING)
                name_escape_mentions(scope, node_opaque(atom_get(tag)->constant.string, call->at),
                                     true);
    return host_call(scope, call, value_unknown(), arguments);
}

static Value value_call(Scope *scope, const Node *call, Value callee) {
    Function function;
    if (!function_of_value(scope, callee, call, &function))
        return host_call(scope, call, callee, host_arguments(scope, call));
    scope = scope_for_effects(scope);
    callee = scope_snapshot(scope, callee);
    Values arguments = evaluate_all(scope, call->items);
    callee_check(scope, callee, call->a, call->at);
    scope->callbacks->note_call(scope, call, &arguments);
    Value result = function_inline(scope, call, function, arguments);
    scope->try_block->noted = call;
    return result;
}

/* The kinds of primitive that have no such method. */
static unsigned kinds_lacking(const char *method) {
    return (constant_inherits(CONSTANT_STRING, method) ? 0 : ATOM_STRING) |
           (constant_inherits(CONSTANT_NUMBER, method) ? 0 : ATOM_NUMBER) |
           (constant_inherits(CONSTANT_BOOLEAN, method) ? 0 : ATOM_BOOLEAN);
}

/* Whether the method accepts these arguments, though its result is unknown. That does not depend on
 * which number or string it is called on, so one of each kind stands for all. */
static bool method_is_safe(const char *name, Values operands) {
    Values tried = {0};
    EACH (operand, operands) {
        if (!type_only(operand.type, ATOM_PRIMITIVE))
            return false;
        PUSH(tried, operand);
    }
    REQUIRE(tried.items);
    bool on_string = type_only(tried.items[0].type, ATOM_STRING);
    if (!on_string && !type_only(tried.items[0].type, ATOM_NUMBER))
        return string_among(name, "toString valueOf") && operands.count == 1;
    tried.items[0] = on_string ? value_string("a") : value_constant(constant_number(0));
    return (on_string && string_method_is_total(name)) ||
           !value_tabulate(tried, compute_method, name).type.unknown;
}

static Value primitive_method_call(Scope *scope, const Node *call, Value self, const char *name) {
    Values operands = {0};
    self = scope_snapshot(scope, self);
    /* Even in a <log>, the argument of a method such as toFixed decides whether it throws. */
    bool may_refuse = !string_method_is_total(name);
    Values arguments = evaluate_all(may_refuse ? scope_for_effects(scope) : scope, call->items);
    unsigned lacking = type_kinds(self.type) & kinds_lacking(name);
    if (lacking && !pass.settings->closed) /* the host may have added it */
        return host_call(scope, call, self, arguments);
    scope_throw_when(scope, value_is_kind(self, lacking), call->at,
                     string_format("'%s' is not a function", call->a->text));
    PUSH(operands,
         value_make(self.tag, self.number, type_restrict(self.type, ~(lacking | ATOM_NULLISH))));
    EACH (argument, arguments)
        PUSH(operands, argument);
    Value result = approximation_track(
        scope,
        (Operation){
            .at = call->at, .operands = operands, .compute = compute_method, .context = name},
        value_tabulate(operands, compute_method, name));
    if (result.type.unknown && !method_is_safe(name, operands))
        throwing_note(scope, call);
    EACH (operand, operands) {
        escape_type(operand.type);
        if ((scope->use != USE_OUTPUT && !result.type.unknown) || (may_refuse && operand_at > 0))
            fields_note_other_use(operand, call->at);
    }
    return result;
}

/* The parser leaves `this` opaque, so only a function with an opaque part can use it. */
static bool may_use_this(Value callee) {
    EACH (tag, callee.type.tags)
        if (atom_get(tag)->kind == ATOM_FUNCTION && node_contains(atom_get(tag)->node, NODE_OPAQUE))
            return true;
    return false;
}

/* Evaluates the arguments of a method. They may assign to whatever holds `self`, so that is copied
 * first. */
static Values arguments_after(Scope *scope, Nodes nodes, Value *self) {
    int ready = pass.clock;
    *self = scope_snapshot(scope, *self);
    Values arguments = evaluate_all(scope_for_effects(scope), nodes);
    objects_check_operand(self->type, ready, ready, false);
    return arguments;
}

/* If strings have a method of this name, the unknown value is taken to be a string, and so the call
 * changes nothing. Any other is a call of the host. */
static Value unknown_method_call(Scope *scope, const Node *call, Value self, const char *name) {
    Values arguments = host_arguments(scope, call);
    if (!constant_method_exists(name) || type_objects(self.type).count)
        return host_call(scope, call, self, arguments);
    throwing_note_method(scope, call);
    escape_values(arguments);
    return value_unknown();
}

/* A callback that is written in the call is not evaluated, since that would make it escape. */
static Value calling_back(Scope *scope, const Node *call, Value arrays) {
    Node *callback = call->items.items[0];
    Nodes evaluated = {0};
    EACH (item, call->items)
        PUSH(evaluated, item->is_callback ? node_constant((Constant){0}, item->at) : item);
    Values arguments = arguments_after(scope, evaluated, &arrays);
    Value result;
    if (callback_method_call(scope, call, arrays, arguments, &result))
        return result;
    if (callback->is_callback)
        name_escape_code(scope, callback);
    return host_call(scope, call, arrays, arguments);
}

static Value array_method_call(Scope *scope, const Node *call, Value arrays, const char *name) {
    if (node_calls_back(call))
        return calling_back(scope, call, arrays);
    Values arguments = arguments_after(scope, call->items, &arrays);
    Value result;
    return array_call(scope, call, arrays, name, arguments, &result)
               ? result
               : host_call(scope, call, arrays, arguments);
}

static Value method_call(Scope *scope, Node *call) {
    Node *member = call->a;
    if (node_calls_back(call))
        scope = scope_for_effects(scope);
    Scope *inner =
        scope_for_selection(scope, member->b->kind == NODE_CONSTANT ? member->a : member);
    const Value *parts = evaluate_two(inner, member->a, member->b).items;
    fields_note_other_use(parts[1], member->at);
    Value self = parts[0];
    Constant key = {0};
    bool named = value_is_constant(parts[1], &key) && key.string;
    if (self.type.unknown || value_from_payload(self) ||
        scope_language(scope) != LANGUAGE_ECMASCRIPT)
        return unknown_method_call(scope, call, self, key.string);
    member_check_base(scope, self, member);
    /* A later pass may find arrays here, so the callback must not escape yet. */
    if (node_calls_back(call) && !(type_kinds(self.type) & ~(unsigned)ATOM_NULLISH))
        return value_nothing();
    if (named && type_only(self.type, ATOM_PRIMITIVE))
        return primitive_method_call(scope, call, self, key.string);
    if (named && type_only(self.type, ATOM_OBJECT | ATOM_NULLISH) &&
        type_has_only_known_arrays(self.type))
        return array_method_call(scope, call, self, key.string);
    if (string_equal(key.string, "hasOwnProperty") && call->items.count == 1 &&
        type_only(self.type, ATOM_REFERENCE | ATOM_NULLISH)) {
        Values arguments = arguments_after(scope, call->items, &self);
        return member_exists(scope, self, arguments.items[0], call);
    }
    Value callee = member_load(scope, self, parts[1], member);
    if (callee.type.unknown || may_use_this(callee))
        escape_type(self.type);
    return value_call(scope, call, callee);
}

static Value call_dispatch(Scope *scope, Node *call) {
    const char *global = name_of_global(scope, call->a);
    const HostSymbol *function = host_symbol(scope, call->a);
    if (function)
        return host_function_call(scope, call, function);
    if (global && name_is_standard(global) && scope_language(scope) == LANGUAGE_ECMASCRIPT)
        return string_equal(global, "eval") ? eval_call(scope, call)
                                            : standard_call(scope, call, global);
    if (call->a->kind == NODE_MEMBER && !name_slot(scope, call->a))
        return method_call(scope, call);
    return value_call(scope, call, evaluate(scope_for_selection(scope, call->a), call->a));
}

/* A host call in a guard or a <log> is assumed to change nothing. Methods with these names are the
 * exception, since they plainly change their object. */
static bool is_mutator(const Node *callee) {
    return callee->kind == NODE_MEMBER &&
           string_among(callee->b->constant.string,
                        "add assign clear copyWithin defineProperties defineProperty delete fill "
                        "pop push reverse set setPrototypeOf shift sort splice unshift");
}

Value call_evaluate(Scope *scope, Node *call) {
    Expr *happens = scope->use == USE_SETTING ? scope->callbacks->happening(scope, call) : NULL;
    if (happens)
        return value_boolean(happens);
    if (name_is_volatile(scope, call->a))
        guesses_forget_calls(scope);
    scope->try_block->noted = NULL;
    Value result = call_dispatch(scope, call);
    if (scope->try_block->noted != call)
        scope->callbacks->note_call(scope, call, NULL);
    if (result.type.unknown && is_mutator(call->a) && scope->use != USE_SETTING)
        guesses_forget(scope->code);
    return result;
}
