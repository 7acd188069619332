#include "data/array_method.h"

#include "data/array.h"
#include "data/entry.h"
#include "data/field.h"
#include "data/join.h"
#include "data/operation.h"
#include "data/pass.h"
#include "data/splice.h"

/* `indexOf`, or `includes` if `only_whether`, unrolled into one comparison for each element. */
static Value array_find(Object *array, Value wanted, bool only_whether, Location at) {
    Expr *length = array_length(array), *found = expr_integer(-1);
    if (wanted.type.numbers.real && only_whether)
        return value_unknown(); /* `includes` finds NaN */
    if (array->elements->unset && !only_whether && ids_contain(wanted.type.tags, TAG_UNDEFINED))
        return value_unknown(); /* `indexOf` passes over a gap */
    if (length->high > MOST_UNROLLED)
        return value_unknown();
    Listing listing = arrays_list(value_atom(array->tag), GAPS_ARE_UNDEFINED);
    for (int i = listing.entries.count - 1; i >= 0; i--) {
        Entry entry = listing.entries.items[i];
        Value same = operation_binary(LANGUAGE_ECMASCRIPT, OPERATOR_SAME, entry.value, wanted);
        fields_note_comparison(OPERATOR_SAME, wanted, entry.value, at);
        if (same.type.unknown || type_kinds(wanted.type) & ATOM_REFERENCE)
            return value_unknown();
        /* For `includes` any index will do, and a constant one is smaller. */
        found = expr_select(expr_and(entry.present, same.number),
                            only_whether ? expr_integer(i) : entry.index, found);
    }
    return only_whether ? value_boolean(expr_not(expr_is(found, -1))) : value_number(found);
}

static bool method_call(Scope *scope, Object *array, const char *method, Values arguments,
                        Value *result, Location at) {
    if (string_equal(method, "push")) {
        EACH (argument, arguments)
            array_push(scope, array, argument, at);
        *result = value_number(array_length(array));
    } else if (string_equal(method, "unshift")) {
        EACH (argument, arguments)
            array_insert(scope, array, expr_integer(argument_at), argument, at);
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
    EACH (argument, arguments)
        arguments.items[argument_at] = scope_snapshot(scope, argument);
    if (scope->use == USE_SETTING && string_among(method, "pop push shift splice unshift")) {
        pass_defer_error(
            call->at,
            string_format("a setting may only read the chart's data, and '%s' would change it",
                          call->text));
        *result = value_nothing();
        return true;
    }
    if (string_equal(method, "splice"))
        return arrays_splice(scope, call, arrays, arguments, result);
    if (string_equal(method, "join") && scope->use != USE_OUTPUT) {
        *result = arrays_join(call, arrays, arguments);
        return true;
    }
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
