/* Two usual pieces of ECMAScript lower to more than the targets have, though their results are
 * small integers.
 *
 * An element of an array may be missing, so `a[i] + 1` is a double that may be NaN. Such a number
 * is split into a condition for NaN and an integer for the other case, up to the comparison or the
 * conversion that uses it.
 *
 * `x << 16 >> 16` wraps x round to 16 bits by way of a number of 32 bits. Moving the right shift
 * inwards, until it cancels the left one, leaves `((x & 65535) ^ 32768) - 32768`. */
#include "export/integers.h"

#include "model/walk.h"

#include <math.h>

/* A number that is NaN or whole. `value` may be evaluated only where `is_nan` is false. It is NULL
 * if the number may be anything else. */
typedef struct {
    Expr *is_nan, *value;
} Whole;

typedef struct {
    PointerMap places; /* for each expression that was met, its place in `results`, plus 1 */
    LIST(Whole) results;
} Restater;

static const Whole NOT_WHOLE = {0};

static Whole restate(Restater *restater, Expr *expr);

static bool is_within(const Expr *expr, int64_t low, int64_t high) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an integer always has a value */
    return expr->low >= low && expr->high <= high;
}

static bool is_power_of_two(int64_t number) {
    return number > 0 && !(number & (number - 1));
}

/* `a >> count` without the left shift that is inside `a`, or NULL if there is none to cancel. */
static Expr *shifts_cancel(Expr *a, int64_t count) {
    if (!a->b || !expr_is_constant(a->b))
        return NULL;
    int64_t constant = a->b->low;
    if (a->kind == EXPR_SHIFT_LEFT)
        return expr_binary(constant < count ? EXPR_SHIFT_RIGHT : EXPR_SHIFT_LEFT, a->a,
                           expr_integer(constant < count ? count - constant : constant - count));
    bool adds = a->kind == EXPR_ADD || a->kind == EXPR_SUBTRACT;
    bool on_bits = a->kind == EXPR_BIT_AND || a->kind == EXPR_BIT_OR || a->kind == EXPR_BIT_XOR;
    bool carries_nothing = on_bits || (adds && constant % ((int64_t)1 << count) == 0);
    Expr *inner = carries_nothing ? shifts_cancel(a->a, count) : NULL;
    return inner ? expr_binary(a->kind, inner, expr_integer(constant >> count)) : NULL;
}

/* `((x & (2 * sign - 1)) ^ sign) - sign` wraps x round. Returns x if that cannot change it. */
static Expr *needless_wrap(Expr *flipped, int64_t sign) {
    if (flipped->kind != EXPR_BIT_XOR || !is_power_of_two(sign) || !expr_always(flipped->b, sign))
        return NULL;
    Expr *x = flipped->a;
    if (x->kind == EXPR_BIT_AND && expr_always(x->b, 2 * sign - 1))
        return is_within(x->a, -sign, sign - 1) ? x->a : NULL;
    return is_within(x, 0, sign - 1) ? x : NULL;
}

/* As expr_binary on integers, without a large constant that makes no difference. */
static Expr *binary_make(ExprKind kind, Expr *a, Expr *b) {
    if (!expr_is_constant(b))
        return expr_binary(kind, a, b);
    int64_t constant = b->low;
    if ((kind == EXPR_DIVIDE || kind == EXPR_REMAINDER) && !constant)
        return b; /* it is never evaluated */
    if (kind == EXPR_REMAINDER && is_within(a, 1 - constant, constant - 1))
        return a;
    if (kind == EXPR_BIT_AND && is_power_of_two(constant + 1) && is_within(a, 0, constant))
        return a;
    Expr *simpler = kind == EXPR_SHIFT_RIGHT ? shifts_cancel(a, constant)
                    : kind == EXPR_SUBTRACT  ? needless_wrap(a, constant)
                                             : NULL;
    if (simpler && kind == EXPR_SHIFT_RIGHT && simpler->kind == EXPR_SUBTRACT)
        return binary_make(EXPR_SUBTRACT, simpler->a, simpler->b);
    return simpler ? simpler : expr_binary(kind, a, b);
}

/* Past this size a double would round. */
static Whole whole_make(Expr *is_nan, Expr *value) {
    return is_within(value, -INTEGER_LIMIT, INTEGER_LIMIT) ? (Whole){is_nan, value} : NOT_WHOLE;
}

static Whole constant_split(double number) {
    if (isnan(number))
        return (Whole){expr_integer(1), expr_integer(0)};
    bool whole = number == trunc(number) && fabs(number) <= (double)INTEGER_LIMIT;
    return whole ? (Whole){expr_integer(0), expr_integer((int64_t)number)} : NOT_WHOLE;
}

static Whole selection_split(Expr *condition, Whole yes, Whole no) {
    if (!yes.value || !no.value)
        return NOT_WHOLE;
    return (Whole){expr_select(condition, yes.is_nan, no.is_nan),
                   expr_always(yes.is_nan, 1)  ? no.value
                   : expr_always(no.is_nan, 1) ? yes.value
                                               : expr_select(condition, yes.value, no.value)};
}

/* A quotient is rounded towards zero, and its divisor must not be 0, which would give Infinity. */
static Whole arithmetic_split(ExprKind kind, Whole a, Whole b) {
    if (!a.value || !b.value)
        return NOT_WHOLE;
    Expr *is_nan = expr_or(a.is_nan, b.is_nan), *by_zero = expr_is(b.value, 0);
    if (kind == EXPR_DIVIDE &&
        !(expr_always(by_zero, 0) && is_within(a.value, -INTEGER_LIMIT / 2, INTEGER_LIMIT / 2)))
        return NOT_WHOLE;
    return whole_make(kind == EXPR_REMAINDER ? expr_or(is_nan, by_zero) : is_nan,
                      binary_make(kind, a.value, b.value));
}

/* The number without its fraction, which only a quotient may have. */
static Whole truncated_split(Restater *restater, Expr *real) {
    if (real->kind != EXPR_DIVIDE)
        return restate(restater, real);
    Whole dividend = restate(restater, real->a);
    return arithmetic_split(EXPR_DIVIDE, dividend, restate(restater, real->b));
}

static bool is_call(const Expr *expr, const char *function) {
    return expr->kind == EXPR_MATH && string_equal(expr->function, function);
}

static Whole call_split(Restater *restater, Expr *call) {
    if (is_call(call, "trunc"))
        return truncated_split(restater, call->a);
    Whole a = restate(restater, call->a);
    if (!a.value || !is_call(call, "fabs"))
        return string_among(call->function, "floor ceil") ? a : NOT_WHOLE;
    return (Whole){a.is_nan,
                   expr_select(expr_binary(EXPR_LESS, a.value, expr_integer(0)),
                               expr_binary(EXPR_SUBTRACT, expr_integer(0), a.value), a.value)};
}

static Whole real_split(Restater *restater, Expr *real) {
    switch (real->kind) {
    case EXPR_HOST: UNEXPECTED_KIND();
    case EXPR_REAL: return constant_split(real->number);
    case EXPR_TO_REAL: return whole_make(expr_integer(0), restate(restater, real->a).value);
    case EXPR_MATH: return call_split(restater, real);
    case EXPR_SELECT:
        return selection_split(restate(restater, real->a).value, restate(restater, real->b),
                               restate(restater, real->c));
    case ANY_ARITHMETIC:
        return real->kind == EXPR_DIVIDE ? NOT_WHOLE
                                         : arithmetic_split(real->kind, restate(restater, real->a),
                                                            restate(restater, real->b));
    case EXPR_VARIABLE: return NOT_WHOLE;
    case EXPR_INTEGER:
    case EXPR_TO_INTEGER:
    case ANY_LOGIC:
    case ANY_COMPARISON:
    case ANY_BIT_OPERATION: break;
    }
    UNEXPECTED_KIND();
}

static Expr *reals_compare(Restater *restater, Expr *expr) {
    bool asks_if_finite = expr->kind == EXPR_LESS && is_call(expr->a, "fabs") &&
                          expr->b->kind == EXPR_REAL && expr->b->number == INFINITY;
    if (asks_if_finite) {
        Whole number = truncated_split(restater, expr->a->a);
        return number.value ? expr_not(number.is_nan) : expr;
    }
    Whole a = restate(restater, expr->a), b = restate(restater, expr->b);
    if (!a.value || !b.value)
        return expr;
    Expr *is_nan = expr_or(a.is_nan, b.is_nan), *holds = expr_binary(expr->kind, a.value, b.value);
    return expr->kind == EXPR_NOT_EQUAL ? expr_or(is_nan, holds)
                                        : expr_and(expr_not(is_nan), holds);
}

static Expr *integer_restate(Restater *restater, Expr *expr) {
    if (expr_compares(expr) && expr->a->real)
        return reals_compare(restater, expr);
    Expr *a = restate(restater, expr->a).value, *b = restate(restater, expr->b).value;
    Expr *c = restate(restater, expr->c).value;
    bool same = a == expr->a && b == expr->b && c == expr->c;
    switch (expr->kind) {
    case EXPR_HOST: UNEXPECTED_KIND();
    case EXPR_INTEGER: return expr;
    case EXPR_TO_INTEGER: return a ? a : expr;
    case EXPR_VARIABLE: return same ? expr : expr_element(expr->variable, a);
    case EXPR_NOT: return same ? expr : expr_not(a);
    case EXPR_AND: return same ? expr : expr_and(a, b);
    case EXPR_OR: return same ? expr : expr_or(a, b);
    case EXPR_SELECT: return same ? expr : expr_select(a, b, c);
    case ANY_COMPARISON: return same ? expr : expr_binary(expr->kind, a, b);
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION: return binary_make(expr->kind, a, b);
    case EXPR_REAL:
    case EXPR_TO_REAL:
    case EXPR_MATH: break;
    }
    UNEXPECTED_KIND();
}

/* An integer always gets a `value`. */
static Whole restate(Restater *restater, Expr *expr) {
    if (!expr)
        return NOT_WHOLE;
    int place = pointer_map_get(&restater->places, expr);
    if (place && restater->results.items)
        return restater->results.items[place - 1];
    Whole result =
        expr->real ? real_split(restater, expr)
                   : (Whole){expr_integer(0),
                             expr_within(integer_restate(restater, expr), expr->low, expr->high)};
    PUSH(restater->results, result);
    *pointer_map_slot(&restater->places, expr) = restater->results.count;
    return result;
}

Expr *expr_in_integers(Expr *expr) {
    return expr->real ? expr : restate(&(Restater){0}, expr).value;
}

/* The expression is overwritten. It keeps its value, so whatever shares it stays right. */
static void expr_replace(Expr *expr, void *restater) {
    Expr *restated = expr && !expr->real ? restate(restater, expr).value : expr;
    if (restated != expr)
        *expr = *restated;
}

static void stmt_replace(Stmt *stmt, void *restater) {
    stmt_walk_expressions(stmt, expr_replace, restater);
}

void model_in_integers(Model *model) {
    Restater restater = {0};
    model_walk_conditions(model, expr_replace, &restater);
    model_walk_statements(model, stmt_replace, &restater);
}
