#include "data/standard.h"

#include "data/escape.h"
#include "data/evaluate.h"
#include "data/field.h"
#include "data/memo.h"
#include "data/number.h"
#include "data/operation.h"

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
    Value result = function_compute(name, arguments);
    EACH (argument, arguments)
        if (!result.type.unknown && scope->use != USE_SHOWN) {
            fields_note_other_use(argument, call->at);
            result.type.origins = ids_join(result.type.origins, argument.type.origins);
        }
    return result;
}

Value standard_call(Scope *scope, const Node *call, const char *name) {
    if (string_starts(name, "console.")) {
        EACH (item, call->items)
            evaluate_logged(scope, item);
        return value_undefined();
    }
    if (constant_function_exists(name) || string_equal(name, "Array.isArray"))
        return pure_call(scope, call, name);
    Values arguments = evaluate_all_shown(scope, call->items);
    if (string_among(name, "Object.assign Object.entries Object.keys Object.values") &&
        arguments.count && !arguments.items[0].type.unknown)
        scope_throw_when(scope, value_is_kind(arguments.items[0], ATOM_NULLISH), call->at,
                         string_format("'%s' needs an object", call->text));
    if (!string_equal(name, "Object.keys"))
        escape_values(arguments);
    if (string_equal(name, "Math.random") && scope->frame)
        guesses_forget_indirect(scope->code);
    return value_unknown();
}
