/* A script's integers often reach the model as doubles: `a[i] + 1` is NaN if the index is out of
 * range, and so is `a % b` if b is 0. Such a double becomes an integer and a flag for NaN. A
 * quotient is allowed only where it is rounded at once. The expressions are built again from their
 * leaves, so their ranges shrink with those of the variables. */
#include "lanes/narrow.h"

#include "lanes/sample.h"
#include "lanes/word.h"

#include <math.h>

enum {
    REMEMBERED_SIZE = 16, /* from which a shared expression is rewritten only once */
    SAMPLED_WIDTH = 4,    /* bits, below which a sample could save little */
    SPARE_ELEMENTS = 16   /* an array with more than these beyond its literal loses them all */
};

/* A sum of two terms, and a product of two factors, is exact as a double. */
static const int64_t LARGEST_TERM = INTEGER_LIMIT / 4, LARGEST_FACTOR = (int64_t)1 << 25;

static Variable variable_narrow(const Variable *variable) {
    Variable narrow = *variable;
    int literal = variable->literal_length;
    if (variable->table)
        return narrow;
    if (variable->real) {
        narrow.real = false;
        narrow.low = INT32_MIN;
        narrow.high = INT32_MAX;
        narrow.initial = 0;
    } else if (variable->role != ROLE_SCRATCH && variable->initial == (int32_t)variable->initial) {
        int64_t most = variable->low < 0 ? INT32_MAX : UINT32_MAX;
        narrow.low = variable->low < INT32_MIN ? INT32_MIN : variable->low;
        narrow.high = variable->high > most ? most : variable->high;
    }
    /* A shorter literal is more likely to be the start of an array than the whole of it. */
    if (literal >= 2 && variable->length > literal + SPARE_ELEMENTS)
        narrow.length = literal;
    if (literal >= 2 && !variable->length && variable->high > literal + SPARE_ELEMENTS)
        narrow.high = literal;
    return narrow;
}

static int width_of(const Variable *variable) {
    return shape_of_range(variable->low, variable->high).width;
}

static bool may_be_sampled(const Variable *variable) {
    return variable->role == ROLE_DATA && (variable->real || width_of(variable) >= SAMPLED_WIDTH ||
                                           variable->length > variable->literal_length);
}

/* It leaves room for half as much again as was seen, rounded up to whole bits. */
static void variable_fit(Variable *variable, Usage usage) {
    if (!usage.is_settled || usage.low < variable->low || usage.high > variable->high)
        return;
    Shape shape = shape_of_range(usage.low + usage.low / 2, usage.high + usage.high / 2 + 1);
    int64_t span = (int64_t)1 << (shape.width - shape.is_signed);
    if (shape.width + 2 <= width_of(variable)) {
        int64_t low = shape.is_signed ? -span : 0;
        variable->low = low > variable->low ? low : variable->low;
        variable->high = span - 1 < variable->high ? span - 1 : variable->high;
    }
    if (variable->length && variable->literal_length >= 2 &&
        usage.length <= variable->literal_length)
        variable->length = variable->literal_length;
}

/* Only where all its elements are alike. A rise in `low` is what shows that it is fixed. */
static void variable_fix(Variable *variable, const double *values) {
    for (int at = 0; values && at < variable_elements(variable); at++)
        if (values[at] != values[0])
            return;
    if (values && values[0] > (double)variable->low && values[0] <= (double)variable->high)
        variable->low = variable->high = (int64_t)values[0];
}

void narrowers_make(const Model *model, Narrower *starting, Narrower *later) {
    *starting = (Narrower){.variables = NEW_ARRAY(Variable, model->variables.count)};
    *later = (Narrower){.variables = NEW_ARRAY(Variable, model->variables.count)};
    const Usage *usages = NULL;
    EACH (variable, model->variables) {
        Variable narrow = variable_narrow(variable);
        bool is_sampled = may_be_sampled(variable);
        if (is_sampled) {
            usages = usages ? usages : usages_sample(model);
            variable_fit(&narrow, usages[variable_at]);
        }
        starting->variables[variable_at] = narrow;
        if (is_sampled && !variable->real)
            variable_fix(&narrow, usages[variable_at].fixed);
        later->variables[variable_at] = narrow;
    }
}

static Narrowed plain(Expr *number) {
    return (Narrowed){number, expr_integer(0), expr_integer(0), expr_integer(0), false};
}

static Narrowed fraction(Narrower *narrower) {
    narrower->met_fraction = true;
    return plain(expr_integer(0));
}

/* The result of an operation on a and b, which is NaN if either is. */
static Narrowed result_of(Expr *number, Narrowed a, Narrowed b) {
    return (Narrowed){number, expr_integer(0), expr_or(a.is_nan, b.is_nan),
                      expr_or(a.outgrows, b.outgrows), false};
}

static Narrowed confined(Narrowed value, int64_t low, int64_t high) {
    Expr *fits = expr_or(value.is_nan, expr_between(value.number, low, high));
    value.outgrows = expr_or(value.outgrows, expr_not(fits));
    value.number = expr_within(value.number, low, high);
    return value;
}

static Expr *is_negative(Expr *a) {
    return expr_binary(EXPR_LESS, a, expr_integer(0));
}

static Expr *sign_bit(Narrowed a) {
    return expr_or(is_negative(a.number), expr_and(a.is_minus, expr_is(a.number, 0)));
}

static Expr *signs_differ(Narrowed a, Narrowed b) {
    return expr_binary(EXPR_NOT_EQUAL, sign_bit(a), sign_bit(b));
}

static Narrowed constant_narrow(Narrower *narrower, double number) {
    if (!isnan(number) && (number != trunc(number) || fabs(number) > (double)INTEGER_LIMIT))
        return fraction(narrower);
    return (Narrowed){expr_integer(isnan(number) ? 0 : (int64_t)number),
                      expr_integer(number == 0 && signbit(number)),
                      expr_integer(isnan(number) != 0), expr_integer(0), false};
}

/* An element that has no planes still holds its initial value, as a store there outgrows them. */
static Narrowed read_narrow(Narrower *narrower, const Expr *read) {
    Variable *variable = &narrower->variables[read->variable->number];
    if (variable->real)
        return fraction(narrower);
    if (!read->a)
        return plain(expr_variable(variable));
    Narrowed index = narrow_expr(narrower, read->a);
    Expr *element = expr_element(variable, index.number);
    Expr *is_held = expr_binary(EXPR_LESS, index.number, expr_integer(variable->length));
    if (variable->length < read->variable->length &&
        (variable->initial || expr_is_constant(element) || expr_always(is_held, 0)))
        element = expr_select(is_held, element, expr_integer(variable->initial));
    return result_of(element, index, index);
}

static Narrowed select_narrow(Narrowed condition, Narrowed yes, Narrowed no) {
    Expr *test = condition.number;
    return (Narrowed){
        expr_merge(test, yes.number, no.number), expr_merge(test, yes.is_minus, no.is_minus),
        expr_merge(test, yes.is_nan, no.is_nan),
        expr_or(condition.outgrows, expr_merge(test, yes.outgrows, no.outgrows)), false};
}

/* The right operand counts only where the left does not decide. */
static Narrowed logic_narrow(ExprKind kind, Narrowed a, Narrowed b) {
    bool both = kind == EXPR_AND;
    b.outgrows = expr_and(both ? a.number : expr_not(a.number), b.outgrows);
    return result_of(both ? expr_and(a.number, b.number) : expr_or(a.number, b.number), a, b);
}

/* A condition or an integer that is computed from a value. It is never NaN or -0. */
static Narrowed settled(Expr *number, Narrowed from) {
    return (Narrowed){number, expr_integer(0), expr_integer(0), from.outgrows, false};
}

static Narrowed comparison_narrow(ExprKind kind, Narrowed a, Narrowed b) {
    Narrowed both = result_of(expr_binary(kind, a.number, b.number), a, b);
    return settled(kind == EXPR_NOT_EQUAL ? expr_or(both.is_nan, both.number)
                                          : expr_and(expr_not(both.is_nan), both.number),
                   both);
}

static bool is_math(const Expr *expr, const char *function) {
    return expr->kind == EXPR_MATH && string_equal(expr->function, function);
}

static bool is_rounding(const Expr *expr) {
    return is_math(expr, "floor") || is_math(expr, "ceil") || is_math(expr, "trunc");
}

/* `fabs(x) < INFINITY`, as each conversion to 32 bits begins. */
static bool tests_for_finite(const Expr *expr) {
    return expr->kind == EXPR_LESS && is_math(expr->a, "fabs") && expr->b->kind == EXPR_REAL &&
           expr->b->number == INFINITY;
}

static Narrowed finite_narrow(Narrower *narrower, Expr *value) {
    if (is_rounding(value))
        return finite_narrow(narrower, value->a);
    bool divides = value->kind == EXPR_DIVIDE;
    Narrowed a = narrow_expr(narrower, divides ? value->a : value);
    Narrowed b = divides ? narrow_expr(narrower, value->b) : plain(expr_integer(1));
    Narrowed both = result_of(NULL, a, b);
    return settled(expr_not(expr_or(both.is_nan, expr_is(b.number, 0))), both);
}

/* Integer division rounds towards 0, so `floor` and `ceil` may need a step away from it. */
static Narrowed quotient_narrow(const char *rounding, Narrowed a, Narrowed b) {
    Expr *quotient = expr_binary(EXPR_DIVIDE, a.number, b.number);
    Expr *inexact = expr_not(expr_is(expr_binary(EXPR_REMAINDER, a.number, b.number), 0));
    Expr *negative = signs_differ(a, b);
    if (string_equal(rounding, "floor"))
        quotient = expr_binary(EXPR_SUBTRACT, quotient, expr_and(negative, inexact));
    if (string_equal(rounding, "ceil"))
        quotient = expr_binary(EXPR_ADD, quotient, expr_and(expr_not(negative), inexact));
    Narrowed result = result_of(quotient, a, b);
    result.outgrows =
        expr_or(result.outgrows, expr_and(expr_not(result.is_nan), expr_is(b.number, 0)));
    result.is_minus = negative;
    return result;
}

static Narrowed math_narrow(Narrower *narrower, const Expr *expr) {
    bool rounds = is_rounding(expr);
    if (rounds && expr->a->kind == EXPR_DIVIDE)
        return quotient_narrow(expr->function, narrow_expr(narrower, expr->a->a),
                               narrow_expr(narrower, expr->a->b));
    if (!rounds && !is_math(expr, "fabs"))
        return fraction(narrower);
    Narrowed a = narrow_expr(narrower, expr->a);
    if (rounds)
        return a;
    Expr *negated = expr_binary(EXPR_SUBTRACT, expr_integer(0), a.number);
    return result_of(expr_select(is_negative(a.number), negated, a.number), a, a);
}

static bool magnitude_is_below(const Expr *a, int64_t limit) {
    return a->low > -limit && a->high < limit;
}

static Narrowed remainder_narrow(Narrowed a, Narrowed b) {
    bool is_moot = b.number->low > 0 && magnitude_is_below(a.number, b.number->low);
    Narrowed result =
        result_of(is_moot ? a.number : expr_binary(EXPR_REMAINDER, a.number, b.number), a, b);
    result.is_nan = expr_or(result.is_nan, expr_is(b.number, 0));
    result.is_minus = sign_bit(a);
    return result;
}

static Narrowed real_narrow(Narrower *narrower, ExprKind kind, Narrowed a, Narrowed b) {
    if (kind == EXPR_DIVIDE)
        return fraction(narrower);
    if (kind == EXPR_REMAINDER)
        return remainder_narrow(a, b);
    if (!magnitude_is_below(expr_binary(kind, a.number, b.number), INTEGER_LIMIT)) {
        int64_t most = kind == EXPR_MULTIPLY ? LARGEST_FACTOR : LARGEST_TERM;
        a = confined(a, -most, most);
        b = confined(b, -most, most);
    }
    Narrowed result = result_of(expr_binary(kind, a.number, b.number), a, b);
    result.is_minus =
        kind == EXPR_MULTIPLY
            ? signs_differ(a, b)
            : expr_and(sign_bit(a), kind == EXPR_ADD ? sign_bit(b) : expr_not(sign_bit(b)));
    return result;
}

static Narrowed binary_narrow(Narrower *narrower, const Expr *expr) {
    if (tests_for_finite(expr))
        return finite_narrow(narrower, expr->a->a);
    Narrowed a = narrow_expr(narrower, expr->a), b = narrow_expr(narrower, expr->b);
    if (expr_compares(expr))
        return comparison_narrow(expr->kind, a, b);
    return expr->real ? real_narrow(narrower, expr->kind, a, b)
                      : result_of(expr_binary(expr->kind, a.number, b.number), a, b);
}

static Narrowed node_narrow(Narrower *narrower, Expr *expr) {
    switch (expr->kind) {
    case EXPR_HOST: UNEXPECTED_KIND();
    case EXPR_INTEGER: return plain(expr);
    case EXPR_REAL: return constant_narrow(narrower, expr->number);
    case EXPR_VARIABLE: return read_narrow(narrower, expr);
    case EXPR_NOT: {
        Narrowed a = narrow_expr(narrower, expr->a);
        return settled(expr_not(a.number), a);
    }
    case EXPR_AND:
    case EXPR_OR:
        return logic_narrow(expr->kind, narrow_expr(narrower, expr->a),
                            narrow_expr(narrower, expr->b));
    case EXPR_SELECT:
        return select_narrow(narrow_expr(narrower, expr->a), narrow_expr(narrower, expr->b),
                             narrow_expr(narrower, expr->c));
    case ANY_COMPARISON:
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION: return binary_narrow(narrower, expr);
    case EXPR_TO_REAL:
        return confined(narrow_expr(narrower, expr->a), -INTEGER_LIMIT, INTEGER_LIMIT);
    case EXPR_TO_INTEGER: {
        Narrowed a = narrow_expr(narrower, expr->a);
        return settled(a.number, a);
    }
    case EXPR_MATH: return math_narrow(narrower, expr);
    }
    UNEXPECTED_KIND();
}

Narrowed narrow_expr(Narrower *narrower, Expr *expr) {
    int place = expr->size < REMEMBERED_SIZE ? 0 : pointer_map_get(&narrower->places, expr);
    bool met_before = narrower->met_fraction;
    narrower->met_fraction = false;
    Narrowed result = place ? narrower->known.items[place - 1] : node_narrow(narrower, expr);
    result.is_fraction = place ? result.is_fraction : narrower->met_fraction;
    narrower->met_fraction = met_before || result.is_fraction;
    if (!expr->real)
        result.number = expr_within(result.number, expr->low, expr->high);
    if (!place && expr->size >= REMEMBERED_SIZE) {
        PUSH(narrower->known, result);
        *pointer_map_slot(&narrower->places, expr) = narrower->known.count;
    }
    return result;
}

Narrowed narrow_stored(Narrower *narrower, const Variable *variable, Expr *value) {
    const Variable *narrow = &narrower->variables[variable->number];
    Narrowed stored = narrow_expr(narrower, value);
    Expr *is_odd = expr_or(stored.is_nan, expr_and(stored.is_minus, expr_is(stored.number, 0)));
    stored.outgrows = expr_or(stored.outgrows, is_odd);
    if (!variable->real)
        stored.number = expr_within(stored.number, variable->low, variable->high);
    return confined(stored, narrow->low, narrow->high);
}

Narrowed narrow_index(Narrower *narrower, const Variable *array, Expr *index) {
    Narrowed place = narrow_expr(narrower, index);
    place.number = expr_within(place.number, 0, array->length - 1);
    return confined(place, 0, narrower->variables[array->number].length - 1);
}
