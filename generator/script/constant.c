/* The conversions and operators of constant.h. */
#include "script/constant.h"

#include "base/diagnostic.h"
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
    default: return value.number;
    }
}

const char *constant_to_string(Constant value) {
    switch (value.kind) {
    case CONSTANT_UNDEFINED: return "undefined";
    case CONSTANT_NULL: return "null";
    case CONSTANT_BOOLEAN: return value.number != 0 ? "true" : "false";
    case CONSTANT_NUMBER: return number_to_string(value.number);
    default: return value.string;
    }
}

const char *constant_show(Constant value) {
    if (value.kind != CONSTANT_STRING)
        return constant_to_string(value);
    Text text = {0};
    for (const char *at = value.string; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if ('\b' <= byte && byte <= '\r' && byte != '\v')
            text_print(&text, "\\%c", "btnvfr"[byte - '\b']);
        else if (byte < ' ')
            text_print(&text, "\\u%04x", byte);
        else if (byte == '"' || byte == '\\')
            text_print(&text, "\\%c", byte);
        else
            text_append(&text, at, 1);
    }
    return string_format("\"%s\"", text_string(&text));
}

Constant constant_unary(Operator op, Constant value) {
    static const char *const TYPE_NAMES[] = {[CONSTANT_UNDEFINED] = "undefined",
                                             [CONSTANT_NULL] = "object",
                                             [CONSTANT_BOOLEAN] = "boolean",
                                             [CONSTANT_NUMBER] = "number",
                                             [CONSTANT_STRING] = "string"};
    switch (op) {
    case OPERATOR_NOT: return constant_boolean(!constant_truth(value));
    case OPERATOR_NEGATE: return constant_number(-constant_to_number(value));
    case OPERATOR_PLUS: return constant_number(constant_to_number(value));
    case OPERATOR_BIT_NOT: return constant_number(~number_to_int32(constant_to_number(value)));
    case OPERATOR_TYPEOF: return constant_string(TYPE_NAMES[value.kind]);
    default: REQUIRE(op == OPERATOR_VOID); return (Constant){.kind = CONSTANT_UNDEFINED};
    }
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

/* Below, at or above zero; NaN where the two have no order. */
static double order_of(Constant left, Constant right) {
    if (left.kind == CONSTANT_STRING && right.kind == CONSTANT_STRING)
        return strings_order(left.string, right.string);
    double first = constant_to_number(left);
    double second = constant_to_number(right);
    return first == second ? 0 : first - second;
}

static double bits_combine(Operator op, uint32_t left, uint32_t right) {
    switch (op) {
    case OPERATOR_BIT_AND: return (int32_t)(left & right);
    case OPERATOR_BIT_OR: return (int32_t)(left | right);
    case OPERATOR_BIT_XOR: return (int32_t)(left ^ right);
    case OPERATOR_SHIFT_LEFT: return (int32_t)(left << (right % 32));
    case OPERATOR_SHIFT_RIGHT: return (int32_t)left >> (right % 32);
    default: REQUIRE(op == OPERATOR_SHIFT_UNSIGNED); return left >> (right % 32);
    }
}

static double numbers_combine(Operator op, double left, double right) {
    switch (op) {
    case OPERATOR_ADD: return left + right;
    case OPERATOR_SUBTRACT: return left - right;
    case OPERATOR_MULTIPLY: return left * right;
    case OPERATOR_DIVIDE: return left / right;
    case OPERATOR_REMAINDER: return fmod(left, right);
    case OPERATOR_POWER: return fabs(left) == 1 && !isfinite(right) ? NAN : pow(left, right);
    default: return bits_combine(op, number_to_uint32(left), number_to_uint32(right));
    }
}

Constant constant_binary(Operator op, Constant left, Constant right) {
    switch (op) {
    case OPERATOR_LESS: return constant_boolean(order_of(left, right) < 0);
    case OPERATOR_LESS_EQUAL: return constant_boolean(order_of(left, right) <= 0);
    case OPERATOR_GREATER: return constant_boolean(order_of(left, right) > 0);
    case OPERATOR_GREATER_EQUAL: return constant_boolean(order_of(left, right) >= 0);
    case OPERATOR_EQUAL: return constant_boolean(are_equal(left, right));
    case OPERATOR_NOT_EQUAL: return constant_boolean(!are_equal(left, right));
    case OPERATOR_SAME: return constant_boolean(are_same(left, right));
    case OPERATOR_NOT_SAME: return constant_boolean(!are_same(left, right));
    default: break;
    }
    if (op == OPERATOR_ADD && (left.kind == CONSTANT_STRING || right.kind == CONSTANT_STRING))
        return constant_string(
            string_format("%s%s", constant_to_string(left), constant_to_string(right)));
    return constant_number(
        numbers_combine(op, constant_to_number(left), constant_to_number(right)));
}
