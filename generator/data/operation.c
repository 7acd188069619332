#include "data/operation.h"

#include "data/number.h"
#include "data/pass.h"

bool truth_agrees(Language language, Type type) {
    switch (language) {
    case LANGUAGE_ECMASCRIPT: return true;
    case LANGUAGE_LUA: return type_only(type, ATOM_BOOLEAN | ATOM_NULLISH);
    case LANGUAGE_PYTHON: return type_only(type, ATOM_PRIMITIVE) && !type.numbers.real;
    case LANGUAGE_CPLUSPLUS: return type_only(type, ATOM_NUMERIC) && !type.numbers.real;
    case LANGUAGE_JEXL:
    case LANGUAGE_OTHER: break;
    }
    return type_only(type, ATOM_BOOLEAN);
}

static bool both_only(Value a, Value b, unsigned kinds) {
    return type_only(a.type, kinds) && type_only(b.type, kinds);
}

static bool equality_agrees(Language language, Value a, Value b) {
    if (language == LANGUAGE_CPLUSPLUS || language == LANGUAGE_OTHER)
        return both_only(a, b, ATOM_NUMBER) || both_only(a, b, ATOM_BOOLEAN);
    return both_only(a, b, ATOM_NUMBER | ATOM_NULLISH) ||
           both_only(a, b, ATOM_BOOLEAN | ATOM_NULLISH) ||
           both_only(a, b, ATOM_STRING | ATOM_NULLISH);
}

static bool is_small_mask(Value value) {
    return value.number->low >= 0 && value.number->high <= INT32_MAX;
}

/* What a chart in C does with the flags and truths that it gets from the user's C. */
static bool flags_agree(Language language, Operator op, Value a, Value b) {
    if (language != LANGUAGE_CPLUSPLUS || !pass.settings->code || !both_only(a, b, ATOM_NUMERIC) ||
        a.number->real || b.number->real)
        return false;
    if (op == OPERATOR_BIT_AND)
        return is_small_mask(a) || is_small_mask(b);
    if (op == OPERATOR_BIT_OR || op == OPERATOR_BIT_XOR)
        return is_small_mask(a) && is_small_mask(b);
    return op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL;
}

/* Whether the language certainly gives ECMAScript's result for these operands. */
static bool binary_agrees(Language language, Operator op, Value a, Value b) {
    if (language == LANGUAGE_ECMASCRIPT || flags_agree(language, op, a, b))
        return true;
    if (op >= OPERATOR_EQUAL)
        return equality_agrees(language, a, b);
    if (!both_only(a, b, ATOM_NUMBER))
        return false;
    if (op == OPERATOR_REMAINDER)
        return !a.number->real && !b.number->real && a.number->low >= 0 && b.number->low > 0;
    return op <= OPERATOR_MULTIPLY || operator_compares(op);
}

static const char *tag_typeof(int tag) {
    switch (atom_get(tag)->kind) {
    case ATOM_NUMBER: return "number";
    case ATOM_BOOLEAN: return "boolean";
    case ATOM_STRING: return "string";
    case ATOM_FUNCTION: return "function";
    case ATOM_NULLISH:
    case ATOM_OBJECT:
    case ATOM_DOCUMENT: break;
    }
    return tag == TAG_UNDEFINED ? "undefined" : "object";
}

static Value value_typeof(Value value) {
    Values names = {0};
    EACH (tag, value.type.tags)
        PUSH(names, value_string(tag_typeof(tag)));
    return value_by_key(value.tag, value.type.tags.items, names);
}

Value operation_unary(Language language, Operator op, Value operand) {
    Constant constant;
    if (op == OPERATOR_VOID)
        return value_undefined();
    if (operand.type.unknown || type_is_empty(operand.type))
        return operand.type.unknown ? value_unknown() : value_nothing();
    if (op == OPERATOR_NOT)
        return truth_agrees(language, operand.type) ? value_boolean(expr_not(value_truth(operand)))
                                                    : value_unknown();
    if (language != LANGUAGE_ECMASCRIPT &&
        (op != OPERATOR_NEGATE || !type_only(operand.type, ATOM_NUMBER)))
        return value_unknown();
    if (op == OPERATOR_TYPEOF)
        return value_typeof(operand);
    if (value_is_constant(operand, &constant))
        return value_constant(constant_unary(op, constant));
    if (!type_only(operand.type, ATOM_PRIMITIVE))
        return value_unknown();
    if (op == OPERATOR_BIT_NOT)
        return number_compute(OPERATOR_BIT_XOR, operand, value_constant(constant_number(-1)));
    if (op == OPERATOR_NEGATE)
        return number_negate(operand);
    return type_only(operand.type, ATOM_NUMBER) ? operand : number_value(number_of(operand));
}

static Expr *both_are(Value a, Value b, unsigned kinds) {
    return expr_and(value_is_kind(a, kinds), value_is_kind(b, kinds));
}

static Expr *strictly_equal(Value a, Value b) {
    if (!ids_overlap(a.type.tags, b.type.tags))
        return expr_integer(0);
    Expr *same_number = expr_binary(EXPR_EQUAL, a.number, b.number);
    bool numeric = type_kinds(a.type) & type_kinds(b.type) & ATOM_NUMERIC;
    Value simpler = a.type.tags.count < b.type.tags.count ? a : b;
    return expr_and(expr_binary(EXPR_EQUAL, a.tag, b.tag),
                    numeric ? expr_or(expr_not(value_is_kind(simpler, ATOM_NUMERIC)), same_number)
                            : expr_integer(1));
}

static Value primitive_part(Value value) {
    return (Value){value.tag, value.number, type_restrict(value.type, ATOM_PRIMITIVE)};
}

/* `==`. It is unknown where it would convert an object to a primitive. */
static Value loosely_equal(Value a, Value b) {
    const unsigned convertible = ATOM_NUMERIC | ATOM_STRING;
    unsigned left = type_kinds(a.type), right = type_kinds(b.type);
    if ((left & ATOM_REFERENCE && right & convertible) ||
        (right & ATOM_REFERENCE && left & convertible))
        return value_unknown();
    if (both_only(a, b, ATOM_NUMERIC))
        return value_boolean(number_compare(EXPR_EQUAL, a, b));
    Expr *equal = expr_or(both_are(a, b, ATOM_NULLISH), strictly_equal(a, b));
    Expr *as_numbers = expr_and(both_are(a, b, convertible), expr_not(both_are(a, b, ATOM_STRING)));
    bool one_kind = ((left | right) & convertible & (((left | right) & convertible) - 1)) == 0;
    if (one_kind || expr_always(as_numbers, 0))
        return value_boolean(equal);
    return value_boolean(expr_select(
        as_numbers, number_compare(EXPR_EQUAL, primitive_part(a), primitive_part(b)), equal));
}

static Value equality(Operator op, Value a, Value b) {
    Value equal = op >= OPERATOR_SAME ? value_boolean(strictly_equal(a, b)) : loosely_equal(a, b);
    bool negated = op == OPERATOR_NOT_EQUAL || op == OPERATOR_NOT_SAME;
    return negated ? operation_unary(LANGUAGE_ECMASCRIPT, OPERATOR_NOT, equal) : equal;
}

static Value ordering(Operator op, Value a, Value b) {
    ExprKind kind = op == OPERATOR_LESS || op == OPERATOR_GREATER ? EXPR_LESS : EXPR_LESS_EQUAL;
    return value_boolean(op >= OPERATOR_GREATER ? number_compare(kind, b, a)
                                                : number_compare(kind, a, b));
}

bool operation_compute(const Constant *operands, int count, const void *op, Constant *result) {
    REQUIRE(count == 2);
    *result = constant_binary(*(const Operator *)op, operands[0], operands[1]);
    return true;
}

static bool works_on_strings(Operator op, Value a, Value b) {
    unsigned left = type_kinds(a.type), right = type_kinds(b.type);
    return (op == OPERATOR_ADD      ? left | right
            : operator_compares(op) ? left & right
                                    : 0) &
           ATOM_STRING;
}

Value operation_binary(Language language, Operator op, Value left, Value right) {
    Constant a, b;
    if (left.type.unknown || right.type.unknown)
        return value_unknown();
    if (type_is_empty(left.type) || type_is_empty(right.type))
        return value_nothing();
    if (!binary_agrees(language, op, left, right))
        return value_unknown();
    if (value_is_constant(left, &a) && value_is_constant(right, &b))
        return value_constant(constant_binary(op, a, b));
    if (op >= OPERATOR_EQUAL)
        return equality(op, left, right);
    if (!both_only(left, right, ATOM_PRIMITIVE))
        return value_unknown();
    if (works_on_strings(op, left, right))
        return value_tabulate((Values){(Value[]){left, right}, 2, 2}, operation_compute, &op);
    return operator_compares(op) ? ordering(op, left, right) : number_compute(op, left, right);
}
