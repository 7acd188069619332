/* `splice` copies the elements that it takes out into a new array. Then it removes them one at a
 * time, and inserts the new ones one at a time. */
#include "data/splice.h"

#include "data/array.h"
#include "data/draft.h"
#include "data/field.h"
#include "data/number.h"
#include "data/pass.h"

/* The argument as an integer, with 0 for NaN. NULL if it may be no integer. */
static Expr *integer_of(Value argument, Location at) {
    fields_note_other_use(argument, at);
    if (type_is_empty(argument.type))
        return expr_integer(0);
    if (!type_only(argument.type, ATOM_PRIMITIVE))
        return NULL;
    Numeric numeric = number_of(argument);
    return numeric.number->real ? NULL
                                : expr_select(numeric.is_nan, expr_integer(0), numeric.number);
}

/* A snapshot of the number, moved into 0..most. */
static Expr *clamped(const Scope *scope, Expr *number, Expr *most) {
    Expr *zero = expr_integer(0);
    Expr *capped = expr_select(expr_binary(EXPR_LESS, most, number), most, number);
    capped = expr_select(expr_binary(EXPR_LESS, number, zero), zero, capped);
    int64_t high = number->high < most->high ? number->high : most->high;
    return scope_snapshot(scope, value_number(expr_within(capped, 0, high > 0 ? high : 0))).number;
}

static void array_splice(Scope *scope, Object *array, Expr *start, Expr *count, Draft removed,
                         Values arguments, Location at) {
    if (count->high > 0) {
        ElementLoop loop = element_loop_open(scope->code, count);
        Scope body = scope_loop(scope, loop.stmt);
        draft_add(&body, removed, array_element(array, start));
        if (array->elements->unset)
            pass_learn(&removed.result->elements->unset);
        array_remove(&body, array, start, at);
        element_loop_close(scope->code, loop);
    }
    for (int i = 2; i < arguments.count; i++)
        array_insert(scope, array, expr_plus(start, i - 2), arguments.items[i], at);
}

bool arrays_splice(Scope *scope, const Node *call, Value arrays, Values arguments, Value *result) {
    Expr *length = arrays_length(arrays), *zero = expr_integer(0);
    Expr *start = arguments.count ? integer_of(arguments.items[0], call->at) : zero;
    Expr *count = arguments.count > 1 ? integer_of(arguments.items[1], call->at)
                  : arguments.count   ? length
                                      : zero;
    if (!start || !count)
        return false;
    Expr *from_end = expr_binary(EXPR_ADD, length, start);
    start =
        clamped(scope, expr_select(expr_binary(EXPR_LESS, start, zero), from_end, start), length);
    count = clamped(scope, count, expr_binary(EXPR_SUBTRACT, length, start));
    Draft removed = draft_begin(scope, call, count->high);
    Stmt *cases = stmt_switch(arrays.tag);
    Objects objects = type_objects(arrays.type);
    EACH (array, objects) {
        Scope branch = scope_case(scope, cases, array->tag);
        array_splice(&branch, array, start, count, removed, arguments, call->at);
    }
    code_close(scope->code, cases);
    *result = draft_finish(scope, removed, count);
    return true;
}
