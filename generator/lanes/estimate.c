#include "lanes/estimate.h"

#include "lanes/slicer.h"
#include "model/walk.h"

enum { MOST_WEIGHT = 1 << 20, DEEPEST_ESTIMATE = 6 };

static int capped(int64_t weight) {
    return weight < MOST_WEIGHT ? (int)weight : MOST_WEIGHT;
}

static int access_operations(const Variable *variable, const Expr *index) {
    int width = variable_shape(variable).width;
    return index && !expr_is_constant(index) ? capped((int64_t)variable->length * (2 * width + 1))
                                             : width;
}

static int operations_within(const Expr *expr, int depth) {
    if (!expr || expr_is_constant(expr))
        return 0;
    if (depth == DEEPEST_ESTIMATE)
        return capped(expr->size);
    int own = expr->variable ? access_operations(expr->variable, expr->a)
                             : shape_of_range(expr->low, expr->high).width;
    return capped(own + operations_within(expr->a, depth + 1) +
                  operations_within(expr->b, depth + 1) + operations_within(expr->c, depth + 1));
}

int expr_operations(const Expr *expr) {
    return operations_within(expr, 0);
}

typedef struct {
    const int *procedures;
    int weight;
} Scales;

static void expr_weigh(Expr *expr, void *context) {
    Scales *scales = context;
    scales->weight = capped(scales->weight + expr_operations(expr));
}

static void stmt_weigh(Stmt *stmt, void *context) {
    Scales *scales = context;
    int64_t own = 1;
    stmt_walk_expressions(stmt, expr_weigh, scales);
    if (stmt->variable)
        own += (int64_t)access_operations(stmt->variable, stmt->index) *
               (stmt->kind == STMT_FILL ? stmt->variable->length : 1);
    if (stmt->kind == STMT_CALL)
        own = scales->procedures[stmt->procedure->number];
    scales->weight = capped(scales->weight + own);
}

int code_operations(Code code, const int *procedures) {
    Scales scales = {procedures, 0};
    code_walk(code, stmt_weigh, &scales);
    return scales.weight;
}
