#include "export/smv_expr.h"

#include "emit/m4.h"

#include <inttypes.h>

enum {
    SHARED_SIZE = 4, /* an expression up to this size never becomes a DEFINE */
    DEEPEST = 30,    /* a larger one does if it is nested deeper than this */
    WIDEST_SHIFT = 30
};

void smv_count_uses(SmvWriter *writer, const Expr *expr) {
    for (; expr && expr->size > SHARED_SIZE; expr = expr->c) {
        if ((*pointer_map_slot(&writer->uses, expr))++)
            return;
        smv_count_uses(writer, expr->a);
        smv_count_uses(writer, expr->b);
    }
}

static bool is_boolean(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_VARIABLE: return smv_is_boolean(expr->variable);
    case EXPR_SELECT: return expr->low >= 0 && expr->high <= 1;
    case ANY_LOGIC:
    case ANY_COMPARISON: return true;
    case EXPR_INTEGER:
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION:
    case ANY_REAL_KIND: break;
    }
    return false;
}

static bool is_shared(const SmvWriter *writer, const Expr *expr) {
    return pointer_map_get(&writer->uses, expr) > 1;
}

const char *smv_constant(const SmvWriter *writer, const Variable *variable, int64_t value) {
    if (variable && smv_is_boolean(variable))
        return value ? "TRUE" : "FALSE";
    return string_format(value < 0 ? "(%s)" : "%s", value_spell(&writer->names, variable, value));
}

static const char *node_text(SmvWriter *writer, Expr *expr, int depth);

static const char *definition_name(SmvWriter *writer, Expr *expr) {
    if (!pointer_map_get(&writer->shared, expr)) {
        const char *text = node_text(writer, expr, 0);
        int number = (int)writer->shared.count + 1;
        *pointer_map_slot(&writer->shared, expr) = number;
        m4_call(&writer->definitions, "put_define", "cc", string_format("shared_%d", number), text);
    }
    return string_format("shared_%d", pointer_map_get(&writer->shared, expr));
}

/* The expression as a boolean or as an integer, converted if it is the other. */
static const char *typed_text(SmvWriter *writer, Expr *expr, bool boolean, int depth) {
    if (expr_is_constant(expr) && boolean)
        return expr->low ? "TRUE" : "FALSE";
    bool named = is_shared(writer, expr) || (depth > DEEPEST && expr->size > SHARED_SIZE);
    const char *text = named ? definition_name(writer, expr) : node_text(writer, expr, depth + 1);
    if (boolean == is_boolean(expr))
        return text;
    return string_format(boolean ? "(%s != 0)" : "toint(%s)", text);
}

static const char *select_text(SmvWriter *writer, Expr *expr, int depth) {
    bool boolean = is_boolean(expr);
    Text text = {0};
    text_print(&text, "case");
    do {
        text_print(&text, " %s :", typed_text(writer, expr->a, true, depth));
        text_print(&text, " %s;", typed_text(writer, expr->b, boolean, depth));
        expr = expr->c;
    } while (expr->kind == EXPR_SELECT && !is_shared(writer, expr));
    text_print(&text, " TRUE : %s; esac", typed_text(writer, expr, boolean, depth));
    return text.bytes;
}

static void logic_append(SmvWriter *writer, Text *text, Expr *expr, int depth) {
    Expr *operands[] = {expr->a, expr->b};
    for (int at = 0; at < COUNT_OF(operands); at++) {
        text_print(text, "%s", !at ? "" : expr->kind == EXPR_AND ? " & " : " | ");
        if (operands[at]->kind == expr->kind && !is_shared(writer, operands[at]) && depth < DEEPEST)
            logic_append(writer, text, operands[at], depth + 1);
        else
            text_print(text, "%s", typed_text(writer, operands[at], true, depth));
    }
}

/* 2 to the power of `exponent`, by cases. NuSMV has no 2^31, but no operand is wide enough to tell
 * it from 2^30. */
static const char *power_text(const char *exponent, const Expr *range) {
    int64_t highest = range->high < WIDEST_SHIFT ? range->high : WIDEST_SHIFT;
    Text text = {0};
    for (int64_t shift = range->low; shift < highest; shift++)
        text_print(&text, "%s = %" PRId64 " ? %" PRId64 " : ", exponent, shift,
                   (int64_t)1 << shift);
    return string_format("(%s%" PRId64 ")", text_string(&text), (int64_t)1 << highest);
}

/* NuSMV rejects a division that could be by zero even in an unreachable state. */
static const char *divisor_text(const char *text, const Expr *divisor) {
    return expr_is_constant(divisor) ? text : string_format("(%s = 0 ? 1 : %s)", text, text);
}

/* A bitwise operation, as a sum over the bits. Both operands lie in -half..half-1. Adding `half`
 * makes one positive without changing its lower bits, and its sign is the bit worth -half. */
static const char *bits_text(const Expr *expr, const char *a, const char *sign, const char *b) {
    int half = 1;
    while (expr->a->low < -half || expr->b->low < -half || expr->a->high >= half ||
           expr->b->high >= half)
        half *= 2;
    Text text = {0};
    text_print(&text, "((%s < 0) %s (%s < 0) ? -%d : 0)", a, sign, b, half);
    for (int bit = 1; bit < half; bit *= 2)
        text_print(&text, " + (((%s + %d) / %d mod 2 = 1) %s ((%s + %d) / %d mod 2 = 1) ? %d : 0)",
                   a, half, bit, sign, b, half, bit, bit);
    return string_format("(%s)", text.bytes);
}

static void range_require(const SmvWriter *writer, Expr *expr) {
    if (!smv_range_fits(expr->low, expr->high))
        task_refuse_range(writer->task, expr, writer->at, "arithmetic over so wide a range");
}

static const char *binary_text(SmvWriter *writer, Expr *expr, int depth) {
    range_require(writer, expr->a);
    range_require(writer, expr->b);
    range_require(writer, expr);
    const char *a = typed_text(writer, expr->a, false, depth);
    const char *b = is_boolean(expr) && expr_is_constant(expr->b) && !is_boolean(expr->a)
                        ? smv_constant(writer, expr->a->variable, expr->b->low)
                        : typed_text(writer, expr->b, false, depth);
    switch (expr->kind) {
    case EXPR_EQUAL: return string_format("(%s = %s)", a, b);
    case EXPR_NOT_EQUAL:
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
    case EXPR_ADD:
    case EXPR_SUBTRACT:
    case EXPR_MULTIPLY: return string_format("(%s %s %s)", a, expr_operator(expr->kind), b);
    case EXPR_DIVIDE: return string_format("(%s / %s)", a, divisor_text(b, expr->b));
    case EXPR_REMAINDER: return string_format("(%s mod %s)", a, divisor_text(b, expr->b));
    case EXPR_BIT_AND: return bits_text(expr, a, "&", b);
    case EXPR_BIT_OR: return bits_text(expr, a, "|", b);
    case EXPR_BIT_XOR: return bits_text(expr, a, "xor", b);
    case EXPR_SHIFT_LEFT: return string_format("(%s * %s)", a, power_text(b, expr->b));
    case EXPR_SHIFT_RIGHT:
        b = power_text(b, expr->b);
        return string_format("(%s < 0 ? (%s + 1) / %s - 1 : %s / %s)", a, a, b, a, b);
    case ANY_NON_BINARY: break;
    }
    UNEXPECTED_KIND();
}

static const char *node_text(SmvWriter *writer, Expr *expr, int depth) {
    Text text = {0};
    switch (expr->kind) {
    case EXPR_INTEGER: return smv_constant(writer, NULL, expr->low);
    case EXPR_VARIABLE: {
        const char *name = writer->names.variables[expr->variable->number];
        return expr->a ? string_format("%s[%" PRId64 "]", name, expr->a->low) : name;
    }
    case EXPR_NOT: return string_format("!%s", typed_text(writer, expr->a, true, depth));
    case EXPR_SELECT: return select_text(writer, expr, depth);
    case EXPR_AND:
    case EXPR_OR:
        logic_append(writer, &text, expr, depth);
        return string_format("(%s)", text.bytes);
    case ANY_COMPARISON:
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION: return binary_text(writer, expr, depth);
    case ANY_REAL_KIND: break;
    }
    UNEXPECTED_KIND();
}

const char *smv_condition(SmvWriter *writer, Expr *expr) {
    return typed_text(writer, expr, true, 0);
}

const char *smv_atom(SmvWriter *writer, Expr *expr) {
    if (expr->size > SHARED_SIZE)
        *pointer_map_slot(&writer->uses, expr) += 2;
    return smv_condition(writer, expr);
}

/* Whether it is in range even where nothing guards it, as far as a short look shows. */
static bool plainly_fits(const Expr *value, const Variable *variable, int *budget) {
    if (--*budget < 0)
        return false;
    if (value->kind == EXPR_SELECT)
        return plainly_fits(value->b, variable, budget) && plainly_fits(value->c, variable, budget);
    if (value->kind == EXPR_VARIABLE)
        return value->variable->low >= variable->low && value->variable->high <= variable->high;
    return expr_is_constant(value) && value->low >= variable->low && value->low <= variable->high;
}

static const char *value_text(SmvWriter *writer, const Variable *variable, Expr *value,
                              const char *otherwise) {
    int budget = 64;
    bool boolean = smv_is_boolean(variable), fits = plainly_fits(value, variable, &budget);
    if (fits && expr_is_constant(value))
        return smv_constant(writer, variable, value->low);
    if (fits || boolean)
        return typed_text(writer, value, boolean, 0);
    const char *text = value->size > SHARED_SIZE && !is_boolean(value)
                           ? definition_name(writer, value)
                           : typed_text(writer, value, false, 0);
    return string_format("%s in %" PRId64 "..%" PRId64 " ? %s : %s", text, variable->low,
                         variable->high, text, otherwise);
}

const char *smv_arms(SmvWriter *writer, const Variable *variable, Expr *value,
                     const char *otherwise) {
    Text arms = {0};
    for (; value->kind == EXPR_SELECT && !is_shared(writer, value); value = value->c) {
        const char *condition = smv_condition(writer, value->a);
        m4_call(&arms, "put_arm", "cc", condition,
                value_text(writer, variable, value->b, otherwise));
    }
    m4_call(&arms, "put_arm", "cc", "TRUE", value_text(writer, variable, value, otherwise));
    return arms.bytes;
}
