#include "export/smv_expr.h"

#include "emit/m4.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    SHARED_SIZE = 4, /* an expression up to this size never becomes a DEFINE */
    DEEPEST = 30,    /* a larger one does if it is nested deeper than this */
    WIDEST_SHIFT = 30,
    BOOLEAN = 0 /* in place of a width */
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

int smv_width(int64_t low, int64_t high) {
    int width = 2;
    while (low >> (width - 1) < -1 || high >> (width - 1) > 0)
        width++;
    return width;
}

static int variable_width(const Variable *variable) {
    return smv_width(variable->low, variable->high);
}

static int value_width(const Expr *expr) {
    return expr->kind == EXPR_VARIABLE ? variable_width(expr->variable)
                                       : smv_width(expr->low, expr->high);
}

static int wider(int a, int b) {
    return a > b ? a : b;
}

/* The width in which a node is worked out. An operator's operands must have it too. */
static int node_width(const Expr *expr) {
    if (expr->kind == EXPR_SELECT || !expr->b)
        return value_width(expr);
    return wider(value_width(expr), wider(value_width(expr->a), value_width(expr->b)));
}

/* A value that the width cannot hold is never used, so any will do for it. */
static const char *literal_text(const SmvWriter *writer, int64_t value, int width) {
    if (!writer->in_words)
        return string_format(value < 0 ? "(%" PRId64 ")" : "%" PRId64, value);
    value = smv_width(value, value) > width ? 0 : value;
    return string_format(value < 0 ? "(-0sd%d_%" PRId64 ")" : "0sd%d_%" PRId64, width,
                         value < 0 ? -value : value);
}

const char *smv_number(const SmvWriter *writer, const Variable *variable, int64_t value) {
    return literal_text(writer, value, variable_width(variable));
}

const char *smv_constant(const SmvWriter *writer, const Variable *variable, int64_t value) {
    if (smv_is_boolean(variable))
        return value ? "TRUE" : "FALSE";
    const char *name = value_spell(&writer->names, variable, value);
    return isalpha((unsigned char)*name) ? name : smv_number(writer, variable, value);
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

/* The expression as a BOOLEAN or as a number, which has this width if it is a word. */
static const char *typed_text(SmvWriter *writer, Expr *expr, int width, int depth) {
    if (expr_is_constant(expr) && width == BOOLEAN)
        return expr->low ? "TRUE" : "FALSE";
    if (expr_is_constant(expr))
        return literal_text(writer, expr->low, width);
    bool named = is_shared(writer, expr) || (depth > DEEPEST && expr->size > SHARED_SIZE);
    const char *text = named ? definition_name(writer, expr) : node_text(writer, expr, depth + 1);
    int own = is_boolean(expr) ? BOOLEAN : node_width(expr);
    if (width == own)
        return text;
    if (width == BOOLEAN)
        return string_format("(%s != %s)", text, literal_text(writer, 0, own));
    if (!writer->in_words)
        return own == BOOLEAN ? string_format("toint(%s)", text) : text;
    return string_format(own == BOOLEAN ? "signed(resize(word1(%s), %d))" : "resize(%s, %d)", text,
                         width);
}

static const char *select_text(SmvWriter *writer, Expr *expr, int depth) {
    int width = is_boolean(expr) ? BOOLEAN : node_width(expr);
    Text text = {0};
    text_print(&text, "case");
    do {
        text_print(&text, " %s :", typed_text(writer, expr->a, BOOLEAN, depth));
        text_print(&text, " %s;", typed_text(writer, expr->b, width, depth));
        expr = expr->c;
    } while (expr->kind == EXPR_SELECT && !is_shared(writer, expr));
    text_print(&text, " TRUE : %s; esac", typed_text(writer, expr, width, depth));
    return text.bytes;
}

static void logic_append(SmvWriter *writer, Text *text, Expr *expr, int depth) {
    Expr *operands[] = {expr->a, expr->b};
    for (int at = 0; at < COUNT_OF(operands); at++) {
        text_print(text, "%s", !at ? "" : expr->kind == EXPR_AND ? " & " : " | ");
        if (operands[at]->kind == expr->kind && !is_shared(writer, operands[at]) && depth < DEEPEST)
            logic_append(writer, text, operands[at], depth + 1);
        else
            text_print(text, "%s", typed_text(writer, operands[at], BOOLEAN, depth));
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
static const char *divisor_text(const SmvWriter *writer, const Expr *division, const char *text) {
    if (expr_is_constant(division->b))
        return text;
    int width = node_width(division);
    return string_format("(%s = %s ? %s : %s)", text, literal_text(writer, 0, width),
                         literal_text(writer, 1, width), text);
}

/* Integers have no bitwise operations, so this is a sum over the bits. Both operands lie in
 * -half..half-1. Adding `half` makes one positive without changing its lower bits, and its sign is
 * the bit worth -half. */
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

/* NuSMV rejects a shift that could pass the width, so each count is a case with a constant. */
static const char *word_shift_text(const SmvWriter *writer, const Expr *shift, const char *a,
                                   const char *count) {
    int width = node_width(shift);
    int64_t last = shift->b->high < width ? shift->b->high : width - 1;
    const char *sign = expr_operator(shift->kind);
    Text text = {0};
    for (int64_t each = shift->b->low; each < last; each++)
        text_print(&text, "%s = %s ? %s %s %" PRId64 " : ", count,
                   literal_text(writer, each, width), a, sign, each);
    return string_format("(%s%s %s %" PRId64 ")", text_string(&text), a, sign, last);
}

static const char *bit_operation_text(const SmvWriter *writer, const Expr *expr, const char *a,
                                      const char *b) {
    if (expr->kind != EXPR_SHIFT_LEFT && expr->kind != EXPR_SHIFT_RIGHT) {
        const char *sign = expr->kind == EXPR_BIT_XOR ? "xor" : expr_operator(expr->kind);
        return writer->in_words ? string_format("(%s %s %s)", a, sign, b)
                                : bits_text(expr, a, sign, b);
    }
    if (writer->in_words)
        return word_shift_text(writer, expr, a, b);
    const char *power = power_text(b, expr->b);
    if (expr->kind == EXPR_SHIFT_LEFT)
        return string_format("(%s * %s)", a, power);
    return string_format("(%s < 0 ? (%s + 1) / %s - 1 : %s / %s)", a, a, power, a, power);
}

static bool fits_integer(const Expr *expr) {
    return smv_range_fits(expr->low, expr->high, SMV_RESULT_VALUES);
}

static const char *binary_text(SmvWriter *writer, Expr *expr, int depth) {
    writer->needs_words |= !fits_integer(expr) || !fits_integer(expr->a) || !fits_integer(expr->b);
    if (writer->needs_words && !writer->in_words)
        return ""; /* all of the text will be written again */
    int width = node_width(expr);
    const Variable *compared = expr_compares(expr) ? expr->a->variable : NULL;
    bool may_be_state = compared && !smv_is_boolean(compared) && expr_is_constant(expr->b) &&
                        width == variable_width(compared);
    const char *a = typed_text(writer, expr->a, width, depth);
    const char *b = may_be_state ? smv_constant(writer, compared, expr->b->low)
                                 : typed_text(writer, expr->b, width, depth);
    switch (expr->kind) {
    case EXPR_EQUAL: return string_format("(%s = %s)", a, b);
    case EXPR_NOT_EQUAL:
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
    case EXPR_ADD:
    case EXPR_SUBTRACT:
    case EXPR_MULTIPLY: return string_format("(%s %s %s)", a, expr_operator(expr->kind), b);
    case EXPR_DIVIDE: return string_format("(%s / %s)", a, divisor_text(writer, expr, b));
    case EXPR_REMAINDER: return string_format("(%s mod %s)", a, divisor_text(writer, expr, b));
    case ANY_BIT_OPERATION: return bit_operation_text(writer, expr, a, b);
    case ANY_NON_BINARY: break;
    }
    UNEXPECTED_KIND();
}

static const char *node_text(SmvWriter *writer, Expr *expr, int depth) {
    Text text = {0};
    switch (expr->kind) {
    case EXPR_INTEGER: return literal_text(writer, expr->low, node_width(expr));
    case EXPR_VARIABLE: {
        const char *name = writer->names.variables[expr->variable->number];
        return expr->a ? string_format("%s[%" PRId64 "]", name, expr->a->low) : name;
    }
    case EXPR_NOT: return string_format("!%s", typed_text(writer, expr->a, BOOLEAN, depth));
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
    return typed_text(writer, expr, BOOLEAN, 0);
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
    int width = boolean ? BOOLEAN : variable_width(variable);
    if (fits || boolean || writer->in_words)
        return typed_text(writer, value, width, 0);
    const char *text = value->size > SHARED_SIZE && !is_boolean(value)
                           ? definition_name(writer, value)
                           : typed_text(writer, value, width, 0);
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
