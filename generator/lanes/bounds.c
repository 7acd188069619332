#include "lanes/bounds.h"

enum { MOST_BOUNDS = 12, LARGEST_SUBJECT = 100 };

/* A gap at one end of the subject's range leaves a range. */
static Bound bound_make(const Expr *subject, int64_t low, int64_t high, bool is_inside) {
    low = low > subject->low ? low : subject->low;
    high = high < subject->high ? high : subject->high;
    if (!is_inside && low == subject->low)
        return (Bound){subject, high + 1, subject->high, true};
    if (!is_inside && high == subject->high)
        return (Bound){subject, subject->low, low - 1, true};
    return (Bound){subject, low, high, is_inside};
}

static Bound test_bound(const Expr *test, bool holds) {
    if (!expr_compares(test) || test->a->real ||
        expr_is_constant(test->a) == expr_is_constant(test->b))
        return bound_make(test, 0, 0, !holds);
    bool is_turned = expr_is_constant(test->a);
    const Expr *subject = is_turned ? test->b : test->a;
    int64_t constant = (is_turned ? test->a : test->b)->low, gap = test->kind == EXPR_LESS;
    if (test->kind == EXPR_EQUAL || test->kind == EXPR_NOT_EQUAL)
        return bound_make(subject, constant, constant, holds == (test->kind == EXPR_EQUAL));
    return is_turned ? bound_make(subject, constant + gap, INT64_MAX, holds)
                     : bound_make(subject, INT64_MIN, constant - gap, holds);
}

static void bounds_gather(Bounds *bounds, const Expr *condition, bool holds) {
    if (bounds->count == MOST_BOUNDS)
        return;
    if (condition->kind == EXPR_NOT) {
        bounds_gather(bounds, condition->a, !holds);
    } else if (condition->kind == (holds ? EXPR_AND : EXPR_OR)) {
        bounds_gather(bounds, condition->a, holds);
        bounds_gather(bounds, condition->b, holds);
    } else {
        PUSH(*bounds, test_bound(condition, holds));
    }
}

Bounds condition_bounds(const Expr *condition) {
    Bounds bounds = {0};
    bounds_gather(&bounds, condition, true);
    return bounds;
}

static bool is_same_integer(const Expr *a, const Expr *b) {
    if (a == b || !a || !b)
        return a == b;
    return a->kind == b->kind && a->variable == b->variable && a->size == b->size &&
           a->size <= LARGEST_SUBJECT && !a->real && !b->real &&
           (a->kind != EXPR_INTEGER || a->low == b->low) && is_same_integer(a->a, b->a) &&
           is_same_integer(a->b, b->b) && is_same_integer(a->c, b->c);
}

static bool leaves_no_value(Bound inside, Bound other) {
    return inside.is_inside &&
           (other.is_inside ? inside.high < other.low
                            : other.low <= inside.low && inside.high <= other.high);
}

bool bounds_conflict(Bounds a, Bounds b) {
    EACH (left, a)
        EACH (right, b)
            if ((leaves_no_value(left, right) || leaves_no_value(right, left)) &&
                is_same_integer(left.subject, right.subject))
                return true;
    return false;
}
