/* Folds a whole expression, for the suites that test script/constant.h. */
#ifndef TESTS_FOLDING_H
#define TESTS_FOLDING_H

#include "script/script.h"
#include "suite.h"

static inline bool node_fold(const Node *node, Constant *result);

static inline bool call_fold(const Node *call, Constant *result) {
    Constant *arguments = NEW_ARRAY(Constant, call->items.count);
    EACH (item, call->items)
        if (!node_fold(item, &arguments[item_at]))
            return false;
    if (constant_function_exists(call->a->text))
        return constant_function(call->a->text, arguments, call->items.count, result);
    Constant self = {0};
    return call->a->kind == NODE_MEMBER && node_fold(call->a->a, &self) &&
           constant_method(self, call->a->b->constant.string, arguments, call->items.count, result);
}

static inline bool node_fold(const Node *node, Constant *result) {
    *result = node->constant;
    if (node->kind == NODE_CONSTANT || constant_named(node->text, result))
        return true;
    if (node->kind == NODE_CALL)
        return call_fold(node, result);
    Constant left = {0};
    Constant right = {0};
    if (!node->a || !node_fold(node->a, &left) || (node->b && !node_fold(node->b, &right)))
        return false;
    if (node->kind == NODE_MEMBER)
        return left.kind != CONSTANT_UNDEFINED && left.kind != CONSTANT_NULL &&
               constant_member(left, right, result);
    *result = node->b ? constant_binary(node->op, left, right) : constant_unary(node->op, left);
    return true;
}

/* False where lurch does not fold it. */
static inline bool expression_fold(const char *text, Constant *result) {
    return node_fold(script_parse_strictly(text, (Location){0}), result);
}

#endif
