/* ECMAScript's type conversions and operators on primitive values, as its specification defines
 * them. The lowering uses them to fold constants, and to tabulate an operation over all the strings
 * that its operands can hold. */
#include "script/constant.h"

#include "script/number.h"
#include "script/unicode.h"

#include <math.h>

bool constant_truth(Constant value) {
    if (value.kind == CONSTANT_STRING)
        return value.string[0] != '\0';
    double number = constant_to_number(value);
    return number != 0 && !isnan(number);
}

double constant_to_number(Constant value) {
    switch (value.kind) {
    case CONSTANT_UNDEFINED: return NAN;
    case CONSTANT_NULL: return 0;
    case CONSTANT_STRING: return number_from_string(value.string);
    case CONSTANT_BOOLEAN:
    case CONSTANT_NUMBER: break;
    }
    return value.number;
}

const char *constant_to_string(Constant value) {
    switch (value.kind) {
    case CONSTANT_UNDEFINED: return "undefined";
    case CONSTANT_NULL: return "null";
    case CONSTANT_BOOLEAN: return value.number != 0 ? "true" : "false";
    case CONSTANT_NUMBER: return number_to_string(value.number);
    case CONSTANT_STRING: break;
    }
    return value.string;
}

const char *constant_show(Constant value) {
    return value.kind == CONSTANT_STRING ? string_quote(value.string) : constant_to_string(value);
}

static bool is_nullish(Constant value) {
    return value.kind == CONSTANT_UNDEFINED || value.kind == CONSTANT_NULL;
}

static bool are_equal(Constant left, Constant right) {
    if (is_nullish(left) || is_nullish(right))
        return is_nullish(left) && is_nullish(right);
    if (left.kind == CONSTANT_STRING && right.kind == CONSTANT_STRING)
        return string_equal(left.string, right.string);
    return constant_to_number(left) == constant_to_number(right);
}

static bool are_same(Constant left, Constant right) {
    return left.kind == right.kind && are_equal(left, right);
}

static int strings_order(const char *left, const char *right) {
    Units first = units_of(left);
    Units second = units_of(right);
    for (int i = 0; i < first.count && i < second.count; i++)
        if (first.items[i] != second.items[i])
            return first.items[i] - second.items[i];
    return first.count - second.count;
}

/* Negative, zero or positive as `left` is less than, equal to or greater than `right`. NaN if they
 * are unordered, which makes every comparison with the result false. */
static double order_of(Constant left, Constant right) {
    if (left.kind == CONSTANT_STRING && right.kind == CONSTANT_STRING)
        return strings_order(left.string, right.string);
    double first = constant_to_number(left);
    double second = constant_to_number(right);
    return first == second ? 0 : first - second;
}

static uint32_t as_bits(Constant value) {
    return number_to_uint32(constant_to_number(value));
}

static Constant from_bits(uint32_t bits) {
    return constant_number((int32_t)bits);
}

static Constant add(Constant left, Constant right) {
    if (left.kind != CONSTANT_STRING && right.kind != CONSTANT_STRING)
        return constant_number(constant_to_number(left) + constant_to_number(right));
    return constant_string(
        string_format("%s%s", constant_to_string(left), constant_to_string(right)));
}

/* C gives 1 for 1 to the power of NaN or infinity, where ECMAScript gives NaN. */
static double power(double base, double exponent) {
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}

static const char *const TYPE_NAMES[] = {[CONSTANT_UNDEFINED] = "undefined",
                                         [CONSTANT_NULL] = "object",
                                         [CONSTANT_BOOLEAN] = "boolean",
                                         [CONSTANT_NUMBER] = "number",
                                         [CONSTANT_STRING] = "string"};

/* A unary operator takes `a` alone. */
static Constant operator_apply(Operator op, Constant a, Constant b) {
    switch (op) {
    case OPERATOR_NOT: return constant_boolean(!constant_truth(a));
    case OPERATOR_NEGATE: return constant_number(-constant_to_number(a));
    case OPERATOR_PLUS: return constant_number(constant_to_number(a));
    case OPERATOR_BIT_NOT: return from_bits(~as_bits(a));
    case OPERATOR_TYPEOF: return constant_string(TYPE_NAMES[a.kind]);
    case OPERATOR_VOID: return (Constant){.kind = CONSTANT_UNDEFINED};
    case OPERATOR_ADD: return add(a, b);
    case OPERATOR_SUBTRACT: return constant_number(constant_to_number(a) - constant_to_number(b));
    case OPERATOR_MULTIPLY: return constant_number(constant_to_number(a) * constant_to_number(b));
    case OPERATOR_DIVIDE: return constant_number(constant_to_number(a) / constant_to_number(b));
    case OPERATOR_REMAINDER:
        return constant_number(fmod(constant_to_number(a), constant_to_number(b)));
    case OPERATOR_POWER:
        return constant_number(power(constant_to_number(a), constant_to_number(b)));
    case OPERATOR_BIT_AND: return from_bits(as_bits(a) & as_bits(b));
    case OPERATOR_BIT_OR: return from_bits(as_bits(a) | as_bits(b));
    case OPERATOR_BIT_XOR: return from_bits(as_bits(a) ^ as_bits(b));
    case OPERATOR_SHIFT_LEFT: return from_bits(as_bits(a) << as_bits(b) % 32);
    case OPERATOR_SHIFT_RIGHT: return constant_number((int32_t)as_bits(a) >> as_bits(b) % 32);
    case OPERATOR_SHIFT_UNSIGNED: return constant_number(as_bits(a) >> as_bits(b) % 32);
    case OPERATOR_LESS: return constant_boolean(order_of(a, b) < 0);
    case OPERATOR_LESS_EQUAL: return constant_boolean(order_of(a, b) <= 0);
    case OPERATOR_GREATER: return constant_boolean(order_of(a, b) > 0);
    case OPERATOR_GREATER_EQUAL: return constant_boolean(order_of(a, b) >= 0);
    case OPERATOR_EQUAL: return constant_boolean(are_equal(a, b));
    case OPERATOR_NOT_EQUAL: return constant_boolean(!are_equal(a, b));
    case OPERATOR_SAME: return constant_boolean(are_same(a, b));
    case OPERATOR_NOT_SAME: return constant_boolean(!are_same(a, b));
    case OPERATOR_NONE:
    case OPERATOR_IN:
    case OPERATOR_AND:
    case OPERATOR_OR:
    case OPERATOR_COALESCE:
    case OPERATOR_COMMA: break;
    }
    fail_internal(__FILE__, __LINE__, "the operator applies to constants");
}

Constant constant_unary(Operator op, Constant value) {
    REQUIRE(op < OPERATOR_ADD);
    return operator_apply(op, value, value);
}

Constant constant_binary(Operator op, Constant left, Constant right) {
    REQUIRE(op >= OPERATOR_ADD);
    return operator_apply(op, left, right);
}
