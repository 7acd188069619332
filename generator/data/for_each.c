/* Both loops run over an array: `for...of` over the one that it is given, and `for...in` over a new
 * one that holds the keys. The length is read again before each lap, as an array's iterator does,
 * so the body may change the array. */
#include "data/for_each.h"

#include "data/array.h"
#include "data/entry.h"
#include "data/escape.h"
#include "data/evaluate.h"
#include "data/keys.h"
#include "data/pass.h"
#include "data/statement.h"
#include "data/temporary.h"

static void laps_lower(const Scope *scope, Node *node, Value arrays) {
    Expr *length = arrays_length(arrays);
    if (length->high == 0)
        return;
    ElementLoop loop = element_loop_open(scope->code, length);
    Stmt *iteration = stmt_open(STMT_BLOCK);
    loop.stmt->may_run_long = true;
    Scope body = scope_loop(scope, loop.stmt);
    body.code = &iteration->body;
    body.break_to = loop.stmt;
    body.continue_to = iteration;
    Value element = arrays_entry(arrays, loop.index, GAPS_ARE_UNDEFINED).value;
    temporary_add(&body, node->name, value_snapshot(body.code, element));
    statement_lower(&body, node->b);
    code_close(&loop.stmt->body, iteration);
    element_loop_close(scope->code, loop);
}

void for_each_lower(const Scope *scope, Node *node) {
    Scope inner = scope_with_locals(scope, node);
    Value subject = value_snapshot(inner.code, evaluate(&inner, node->a));
    bool by_key = node->op == OPERATOR_IN;
    Value arrays =
        by_key ? keys_of(&inner, node, subject) : arrays_to_iterate(&inner, subject, node->a);
    if (arrays.type.unknown) {
        escape_type(subject.type);
        loop_skip(&inner, node);
        return;
    }
    int begun = pass.clock;
    laps_lower(&inner, node, arrays);
    objects_check_held(arrays.type, begun);
    /* A key that is removed before its turn would have to be passed over. */
    if (by_key)
        arrays_require_same_length(subject, begun);
}
