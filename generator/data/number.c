/* ECMAScript has only doubles, but integers are faster, and the exports need them. Every expression
 * of the model carries its range. An operation is done in integers if that range shows that a
 * double would give the same result. Integers have no -0, so a result that might be -0 is marked,
 * and whatever would depend on its sign is unknown. */
#include "data/number.h"

#include "data/pass.h"
#include "model/lookup.h"

#include <math.h>
#include <string.h>

static const int64_t TWO_TO_31 = (int64_t)1 << 31, TWO_TO_32 = (int64_t)1 << 32;

static Expr *constant_expr(double number) {
    return number_is_small_integer(number) ? expr_integer((int64_t)number) : expr_real(number);
}

Numeric number_of(Value value) {
    if (type_only(value.type, ATOM_NUMERIC))
        return (Numeric){value.number, expr_integer(0), value.type.numbers.unsure_zero};
    Lookup numbers = {0}, nans = {0};
    EACH (tag, value.type.tags) {
        bool carried = atom_get(tag)->kind & ATOM_NUMERIC;
        double fixed = carried ? 0 : constant_to_number(atom_get(tag)->constant);
        Expr *number = tag == TAG_NUMBER    ? value_as_number(value)
                       : tag == TAG_BOOLEAN ? value_as_boolean(value)
                       : isnan(fixed)       ? expr_integer(value.type.numbers.low)
                                            : constant_expr(fixed);
        PUSH(numbers, (LookupRow){tag, number});
        PUSH(nans, (LookupRow){tag, expr_integer(isnan(fixed) != 0)});
    }
    return (Numeric){lookup_expr(pass.model, value.tag, numbers),
                     lookup_expr(pass.model, value.tag, nans), value.type.numbers.unsure_zero};
}

static Expr *numeric_expr(Numeric numeric) {
    return expr_select(numeric.is_nan, expr_real(NAN), numeric.number);
}

static Value number_result(Expr *number, bool unsure_zero) {
    Value value = value_number(number);
    value.type.numbers.unsure_zero = unsure_zero;
    return value;
}

Value number_value(Numeric numeric) {
    return number_result(numeric_expr(numeric), numeric.unsure_zero);
}

static int64_t magnitude(const Expr *a) {
    return -a->low > a->high ? -a->low : a->high;
}

static bool may_be_zero(const Expr *a) {
    return a->real ? !expr_is_constant(a) || a->number == 0 : a->low <= 0 && a->high >= 0;
}

/* Whether a small step is added to an unbounded integer. That stays an integer, since it would take
 * very long to pass 2^53, and each store cuts the path if it does. */
static bool is_counter_step(ExprKind kind, const Expr *counter, const Expr *step) {
    return kind != EXPR_MULTIPLY && magnitude(counter) >= INTEGER_LIMIT / 2 &&
           magnitude(counter) < 2 * INTEGER_LIMIT && magnitude(step) <= TWO_TO_31;
}

/* In integers if that is exact, and otherwise in doubles. */
static Expr *exact_binary(ExprKind kind, Expr *a, Expr *b) {
    Expr *result = expr_binary(kind, a, b);
    if (result->real || magnitude(result) < INTEGER_LIMIT / 2 || is_counter_step(kind, a, b) ||
        is_counter_step(kind, b, a))
        return result;
    return expr_binary(kind, expr_to_real(a), b);
}

static Expr *is_finite(Expr *a) {
    return expr_binary(EXPR_LESS, expr_math("fabs", a, NULL), expr_real(INFINITY));
}

static Expr *integer_behind(Expr *real) {
    if (real->kind == EXPR_REAL && number_is_small_integer(real->number))
        return expr_integer((int64_t)real->number);
    return real->kind == EXPR_TO_REAL ? real->a : NULL;
}

/* An integer with the same low 32 bits as the whole part of `a`, or 0 if `a` is not finite. Two
 * usual cases need no doubles: `(a / b) | 0`, and `a[i] | 0` where the element may be missing. */
static Expr *whole_part(Expr *a) {
    Expr *whole = a->real ? integer_behind(a) : a;
    if (whole)
        return whole;
    if (a->kind == EXPR_SELECT && a->b->kind == EXPR_REAL && isnan(a->b->number))
        return expr_select(a->a, expr_integer(0), whole_part(a->c));
    Expr *dividend = a->kind == EXPR_DIVIDE ? integer_behind(a->a) : NULL;
    Expr *divisor = dividend ? integer_behind(a->b) : NULL;
    if (divisor && magnitude(dividend) < INTEGER_LIMIT / 2)
        return expr_select(expr_is(divisor, 0), expr_integer(0),
                           expr_binary(EXPR_DIVIDE, dividend, divisor));
    Expr *reduced =
        expr_binary(EXPR_REMAINDER, expr_math("trunc", a, NULL), expr_integer(TWO_TO_32));
    return expr_select(is_finite(a), expr_within(reduced, -TWO_TO_32, TWO_TO_32), expr_integer(0));
}

static Expr *to_unsigned_32(Expr *a) {
    a = whole_part(a);
    return a->low >= 0 && a->high < TWO_TO_32
               ? a
               : expr_binary(EXPR_BIT_AND, a, expr_integer(TWO_TO_32 - 1));
}

static Expr *to_signed_32(Expr *a) {
    a = whole_part(a);
    if (a->low >= -TWO_TO_31 && a->high < TWO_TO_31)
        return a;
    return expr_plus(expr_binary(EXPR_BIT_XOR, to_unsigned_32(a), expr_integer(TWO_TO_31)),
                     -TWO_TO_31);
}

/* The bits that would be shifted out are masked off first, since the model's ranges must stay below
 * 2^62. */
static Expr *shift_left(Expr *a, Expr *shift) {
    int64_t kept = (TWO_TO_32 - 1) >> shift->low;
    if (magnitude(a) > kept)
        a = expr_binary(EXPR_BIT_AND, a, expr_integer(kept));
    return to_signed_32(expr_binary(EXPR_SHIFT_LEFT, a, shift));
}

static Expr *bits_compute(Operator op, Expr *a, Expr *b) {
    if (op <= OPERATOR_BIT_XOR)
        return expr_binary((ExprKind)(EXPR_BIT_AND + (op - OPERATOR_BIT_AND)), to_signed_32(a),
                           to_signed_32(b));
    Expr *shift = to_unsigned_32(b);
    if (shift->high > 31)
        shift = expr_binary(EXPR_BIT_AND, shift, expr_integer(31));
    if (op == OPERATOR_SHIFT_LEFT)
        return shift_left(to_signed_32(a), shift);
    return expr_binary(EXPR_SHIFT_RIGHT,
                       op == OPERATOR_SHIFT_RIGHT ? to_signed_32(a) : to_unsigned_32(a), shift);
}

/* For a base of 1 or -1 and an exponent that is not finite, C's pow gives 1 and ECMAScript gives
 * NaN. */
static Expr *power(Expr *base, Expr *exponent) {
    Expr *plain = expr_math("pow", base, exponent);
    if (!exponent->real)
        return plain;
    Expr *unit = expr_is(expr_math("fabs", base, NULL), 1);
    return expr_select(expr_and(unit, expr_not(is_finite(exponent))), expr_real(NAN), plain);
}

static Expr *arithmetic(Operator op, Expr *a, Expr *b) {
    if (op == OPERATOR_ADD || op == OPERATOR_SUBTRACT)
        return exact_binary(op == OPERATOR_ADD ? EXPR_ADD : EXPR_SUBTRACT, a, b);
    if (op == OPERATOR_MULTIPLY)
        return exact_binary(EXPR_MULTIPLY, a, b);
    if (op == OPERATOR_DIVIDE)
        return expr_binary(EXPR_DIVIDE, expr_to_real(a), b);
    if (op == OPERATOR_REMAINDER)
        return expr_binary(EXPR_REMAINDER, may_be_zero(b) ? expr_to_real(a) : a, b);
    return op == OPERATOR_POWER ? power(a, b) : bits_compute(op, a, b);
}

static bool loses_negative_zero(Operator op, const Expr *a, const Expr *b) {
    if (op == OPERATOR_MULTIPLY)
        return (may_be_zero(a) && b->low < 0) || (may_be_zero(b) && a->low < 0);
    return op == OPERATOR_REMAINDER && a->low < 0;
}

/* If the operands' values are listed and one is a constant, this lists the result's values too.
 * String operations need that list. */
static void list_results(Value *result, Operator op, Value left, Value right) {
    if (op == OPERATOR_POWER || !type_only(left.type, ATOM_NUMBER) ||
        !type_only(right.type, ATOM_NUMBER))
        return;
    if (left.type.numbers.listed.count != 1 && right.type.numbers.listed.count != 1)
        return;
    Type all = {0};
    EACH (a, left.type.numbers.listed)
        EACH (b, right.type.numbers.listed) {
            Constant each = constant_binary(op, constant_number(a), constant_number(b));
            if (!result->type.numbers.real)
                each.number += 0.0; /* -0 is held as 0 */
            all = type_join(all, type_of_constant(each));
        }
    result->type.numbers.listed = all.numbers.listed;
    *result = value_make(result->tag, result->number, result->type);
}

static bool compute_power(const Constant *operands, int count, const void *unused,
                          Constant *result) {
    (void)unused;
    REQUIRE(count == 2);
    *result = constant_binary(OPERATOR_POWER, operands[0], operands[1]);
    return number_is_small_integer(result->number);
}

/* A table keeps `2 ** n` an integer. It is unknown where the powers are many, or not all whole. */
static Value whole_power(Value base, Value exponent) {
    return value_tabulate((Values){(Value[]){base, exponent}, 2, 2}, compute_power, NULL);
}

Value number_compute(Operator op, Value left, Value right) {
    Numeric x = number_of(left), y = number_of(right);
    Expr *a = numeric_expr(x), *b = numeric_expr(y);
    bool sign_matters = (op == OPERATOR_DIVIDE && y.unsure_zero && may_be_zero(b)) ||
                        (op == OPERATOR_POWER && x.unsure_zero && (b->real || b->low < 0));
    if (sign_matters)
        return value_unknown();
    Value whole = op == OPERATOR_POWER ? whole_power(left, right) : value_unknown();
    if (!whole.type.unknown)
        return whole;
    Expr *number = arithmetic(op, a, b);
    bool unsure = op <= OPERATOR_POWER && (x.unsure_zero || y.unsure_zero ||
                                           (!number->real && loses_negative_zero(op, a, b)));
    Value result = number_result(number, unsure && may_be_zero(number));
    list_results(&result, op, left, right);
    return result;
}

Value number_negate(Value value) {
    Numeric numeric = number_of(value);
    Expr *a = numeric_expr(numeric);
    if (a->real)
        return number_result(expr_binary(EXPR_MULTIPLY, a, expr_real(-1)), numeric.unsure_zero);
    return number_result(expr_binary(EXPR_SUBTRACT, expr_integer(0), a), may_be_zero(a));
}

Expr *number_compare(ExprKind kind, Value left, Value right) {
    Numeric a = number_of(left), b = number_of(right);
    return expr_and(expr_not(expr_or(a.is_nan, b.is_nan)), expr_binary(kind, a.number, b.number));
}

/* `Math.floor(a / b)` and its like are how scripts divide integers, so they become integer division
 * where that is exact. */
static Expr *quotient_round(const char *how, Expr *quotient) {
    Expr *a = quotient->kind == EXPR_DIVIDE ? integer_behind(quotient->a) : NULL;
    Expr *b = a ? integer_behind(quotient->b) : NULL;
    if (!b || a->low < 0 || b->low <= 0)
        return expr_math(how, quotient, NULL);
    return expr_binary(
        EXPR_DIVIDE, string_equal(how, "ceil") ? expr_binary(EXPR_ADD, a, expr_plus(b, -1)) : a, b);
}

/* Halves go up, and the sign of a zero is kept. */
static Expr *round_half_up(Expr *a) {
    Expr *floor = expr_math("floor", a, NULL);
    Expr *down = expr_binary(EXPR_LESS, expr_binary(EXPR_SUBTRACT, a, floor), expr_real(0.5));
    return expr_select(down, floor, expr_math("ceil", a, NULL));
}

static Expr *absolute(Expr *a) {
    if (a->real)
        return expr_math("fabs", a, NULL);
    Expr *negative = expr_binary(EXPR_LESS, a, expr_integer(0));
    return expr_select(negative,
                       expr_binary(EXPR_SUBTRACT, expr_integer(0), expr_within(a, a->low, -1)),
                       expr_within(a, 0, a->high));
}

static Expr *sign(Expr *a) {
    return expr_select(expr_binary(EXPR_LESS, a, expr_integer(0)), expr_integer(-1),
                       expr_select(expr_binary(EXPR_LESS, expr_integer(0), a), expr_integer(1),
                                   a->real ? a : expr_integer(0)));
}

static Expr *math_of_one(const char *name, Expr *a) {
    static const char *const SAME_IN_C[] = {"sqrt", "cbrt", "exp", "log",  "log2", "log10",
                                            "sin",  "cos",  "tan", "asin", "acos", "atan"};
    if (string_equal(name, "floor") || string_equal(name, "ceil") || string_equal(name, "trunc"))
        return a->real ? quotient_round(name, a) : a;
    if (string_equal(name, "round"))
        return a->real ? round_half_up(a) : a;
    if (string_equal(name, "abs"))
        return absolute(a);
    if (string_equal(name, "sign"))
        return sign(a);
    for (int i = 0; i < COUNT_OF(SAME_IN_C); i++)
        if (string_equal(name, SAME_IN_C[i]))
            return expr_math(SAME_IN_C[i], a, NULL);
    return NULL;
}

static Expr *extreme(bool largest, Expr *a, Expr *b) {
    Expr *takes_a = largest ? expr_binary(EXPR_LESS, b, a) : expr_binary(EXPR_LESS, a, b);
    Expr *result = expr_select(expr_or(takes_a, expr_binary(EXPR_NOT_EQUAL, a, a)), a, b);
    if (result->real)
        return result;
    return largest ? expr_within(result, a->low > b->low ? a->low : b->low, result->high)
                   : expr_within(result, result->low, a->high < b->high ? a->high : b->high);
}

static Value extreme_of(bool largest, const Value *values, int count) {
    if (count == 1)
        return number_value(number_of(values[0]));
    Value a = extreme_of(largest, values, count / 2);
    Value b = extreme_of(largest, values + count / 2, count - count / 2);
    Expr *number = extreme(largest, a.number, b.number);
    return number_result(number,
                         number->real || a.type.numbers.unsure_zero || b.type.numbers.unsure_zero);
}

static bool function_of_one(const char *name, Value argument, Value *result) {
    Numeric numeric = number_of(argument);
    Expr *a = numeric_expr(numeric);
    bool integer = type_only(argument.type, ATOM_NUMBER) && !a->real;
    Expr *math = string_starts(name, "Math.") ? math_of_one(name + strlen("Math."), a) : NULL;
    bool parses = string_equal(name, "parseInt") || string_equal(name, "parseFloat");
    if (math)
        *result = number_result(math, numeric.unsure_zero);
    else if (string_equal(name, "Number") || (integer && parses))
        *result = number_result(a, numeric.unsure_zero);
    else if (string_equal(name, "isNaN"))
        *result = value_boolean(expr_binary(EXPR_NOT_EQUAL, a, a));
    else if (string_equal(name, "isFinite"))
        *result = value_boolean(a->real ? is_finite(a) : expr_integer(1));
    else if (string_equal(name, "Number.isInteger") && type_only(argument.type, ATOM_NUMBER))
        *result = value_boolean(
            integer
                ? expr_integer(1)
                : expr_and(is_finite(a), expr_binary(EXPR_EQUAL, expr_math("trunc", a, NULL), a)));
    else
        return false;
    return true;
}

bool number_function(const char *name, Values arguments, Value *result) {
    EACH (argument, arguments)
        if (!type_only(argument.type, ATOM_PRIMITIVE))
            return false;
    bool largest = string_equal(name, "Math.max");
    if (arguments.count && (largest || string_equal(name, "Math.min")))
        *result = extreme_of(largest, arguments.items, arguments.count);
    else if (arguments.count == 2 && string_equal(name, "Math.pow"))
        *result = number_compute(OPERATOR_POWER, arguments.items[0], arguments.items[1]);
    else
        return arguments.count == 1 && function_of_one(name, arguments.items[0], result);
    return true;
}
