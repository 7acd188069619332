#include "data/array_method.h"

#include "data/array.h"
#include "data/field.h"
#include "data/operation.h"

enum { MOST_SEARCHED = 1024 };

/* `indexOf`, or `includes` if `only_whether`, unrolled into one comparison for each element. */
static Value array_find(Object *array, Value wanted, bool only_whether, Location at) {
    Expr *length = array_length(array), *found = expr_integer(-1);
    if (wanted.type.numbers.real && only_whether)
        return value_unknown(); /* `includes` finds NaN */
    if (array->elements->unset && !only_whether && ids_contain(wanted.type.tags, TAG_UNDEFINED))
        return value_unknown(); /* `indexOf` passes over a gap */
    if (length->high > MOST_SEARCHED)
        return value_unknown();
    for (int64_t i = length->high - 1; i >= 0; i--) {
        Value element = array_element(array, expr_integer(i));
        Value same = operation_binary(LANGUAGE_ECMASCRIPT, OPERATOR_SAME, element, wanted);
        fields_note_comparison(OPERATOR_SAME, wanted, element, at);
        if (same.type.unknown || type_kinds(wanted.type) & ATOM_REFERENCE)
            return value_unknown();
        found = expr_select(expr_and(expr_binary(EXPR_LESS, expr_integer(i), length), same.number),
                            expr_integer(i), found);
    }
    return only_whether ? value_boolean(expr_not(expr_is(found, -1))) : value_number(found);
}

static bool method_call(Scope *scope, Object *array, const char *method, Values arguments,
                        Value *result, Location at) {
    if (string_equal(method, "push")) {
        EACH (argument, arguments)
            array_push(scope, array, argument, at);
        *result = value_number(array_length(array));
    } else if (string_equal(method, "pop") || string_equal(method, "shift")) {
        *result = array_take(scope, array, string_equal(method, "shift"), at);
    } else if (arguments.count == 1 &&
               (string_equal(method, "indexOf") || string_equal(method, "includes"))) {
        *result = array_find(array, arguments.items[0], string_equal(method, "includes"), at);
    } else {
        *result = value_unknown();
        return string_equal(method, "join") || string_equal(method, "toString");
    }
    return true;
}

bool array_call(Scope *scope, const Node *call, Value arrays, const char *method, Values arguments,
                Value *result) {
    if (scope->use != USE_SETTING)
        EACH (argument, arguments)
            arguments.items[argument_at] = value_snapshot(scope->code, argument);
    if (string_equal(method, "concat") || (string_equal(method, "slice") && !arguments.count))
        return array_concat(scope, call, arrays, arguments, result);
    Stmt *cases = stmt_switch(arrays.tag);
    Values results = {0};
    EACH (tag, arrays.type.tags) {
        Scope branch = scope_case(scope, cases, tag);
        Value each = value_nothing();
        Object *array = atom_get(tag)->object;
        if (array && !method_call(&branch, array, method, arguments, &each, call->at))
            return false;
        PUSH(results, each);
    }
    code_close(scope->code, cases);
    *result = value_by_key(arrays.tag, arrays.type.tags.items, results);
    return true;
}
