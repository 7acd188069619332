/* The range that an Expr carries may rely on the conditions around it. So this works out each range
 * again, from the ranges of the variables alone, and tests every index and divisor against it. */
#include "model/total.h"

typedef struct {
    int64_t low, high;
} Span;

/* The span of an expression that may fail. It passes no test, so its parents are unsafe too. */
static const Span UNSAFE = {INT64_MIN, INT64_MAX};

static Span span_of(const Expr *expr);

static bool span_within(Span span, int64_t low, int64_t high) {
    return low <= span.low && span.high <= high;
}

static bool span_is_small(Span span) {
    return span_within(span, -INT32_MAX, INT32_MAX);
}

bool condition_is_total(const Expr *condition) {
    return !condition || span_within(span_of(condition), 0, 1);
}

static Span variable_span(const Expr *expr) {
    const Variable *variable = expr->variable;
    if (expr->a && !span_within(span_of(expr->a), 0, variable->length - 1))
        return UNSAFE;
    return (Span){variable->low, variable->high};
}

static Span select_span(const Expr *expr) {
    Span yes = span_of(expr->b), no = span_of(expr->c);
    if (!condition_is_total(expr->a))
        return UNSAFE;
    return (Span){yes.low < no.low ? yes.low : no.low, yes.high > no.high ? yes.high : no.high};
}

static Span comparison_span(const Expr *expr) {
    bool safe = span_within(span_of(expr->a), -INTEGER_LIMIT, INTEGER_LIMIT) &&
                span_within(span_of(expr->b), -INTEGER_LIMIT, INTEGER_LIMIT);
    return safe ? (Span){0, 1} : UNSAFE;
}

/* An operand with this range, so that expr_binary can do the interval arithmetic. */
static Expr stand_in(Span span) {
    return (Expr){.kind = span.low == span.high ? EXPR_INTEGER : EXPR_ADD,
                  .low = span.low,
                  .high = span.high};
}

static Span arithmetic_span(const Expr *expr) {
    Span a = span_of(expr->a), b = span_of(expr->b);
    bool divides = expr->kind == EXPR_DIVIDE || expr->kind == EXPR_REMAINDER;
    bool shifts = expr->kind == EXPR_SHIFT_LEFT || expr->kind == EXPR_SHIFT_RIGHT;
    if (!span_is_small(a) || !span_is_small(b) || (divides && b.low <= 0) ||
        (shifts && !span_within(b, 0, 31)))
        return UNSAFE;
    Expr left = stand_in(a), right = stand_in(b);
    const Expr *result = expr_binary(expr->kind, &left, &right);
    Span span = {result->low, result->high};
    return span_is_small(span) ? span : UNSAFE;
}

static Span span_of(const Expr *expr) {
    if (expr->real)
        return UNSAFE;
    switch (expr->kind) {
    case EXPR_INTEGER: return (Span){expr->low, expr->high};
    case EXPR_VARIABLE: return variable_span(expr);
    case ANY_LOGIC:
        return condition_is_total(expr->a) && condition_is_total(expr->b) ? (Span){0, 1} : UNSAFE;
    case EXPR_SELECT: return select_span(expr);
    case ANY_COMPARISON: return comparison_span(expr);
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION: return arithmetic_span(expr);
    case ANY_REAL_KIND: break;
    }
    return UNSAFE;
}
