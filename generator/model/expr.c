/* The constructors of expressions. Each works out the range of its result from the ranges of its
 * operands, by interval arithmetic, and simplifies as it goes. An integer whose range has one value
 * becomes that constant, so most constant folding needs no code of its own. */
#include "model/code.h"

#include <math.h>

Arena code_arena;

/* Ranges saturate here, well clear of overflow when two are added. */
static const int64_t RANGE_LIMIT = (int64_t)1 << 61;
enum { SIZE_LIMIT = 1 << 28 };

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t magnitude(const Expr *a) {
    return most(-a->low, a->high);
}

static int64_t saturate(int64_t value) {
    return most(-RANGE_LIMIT, least(value, RANGE_LIMIT));
}

static int64_t product(int64_t a, int64_t b) {
    int64_t result;
    if (__builtin_mul_overflow(a, b, &result))
        return (a < 0) == (b < 0) ? RANGE_LIMIT : -RANGE_LIMIT;
    return saturate(result);
}

static Expr *expr_new(Expr fields) {
    if (!fields.real && fields.low == fields.high)
        fields = (Expr){.kind = EXPR_INTEGER, .low = fields.low, .high = fields.low};
    Expr *expr = arena_alloc(&code_arena, sizeof *expr);
    *expr = fields;
    int size = 1 + (expr->a ? expr->a->size : 0) + (expr->b ? expr->b->size : 0) +
               (expr->c ? expr->c->size : 0);
    expr->size = (int)least(size, SIZE_LIMIT);
    return expr;
}

Expr *expr_integer(int64_t value) {
    static Expr truths[] = {{.kind = EXPR_INTEGER, .size = 1},
                            {.kind = EXPR_INTEGER, .low = 1, .high = 1, .size = 1}};
    return value == 0 || value == 1 ? &truths[value]
                                    : expr_new((Expr){.low = value, .high = value});
}

Expr *expr_real(double value) {
    return expr_new((Expr){.kind = EXPR_REAL, .real = true, .number = value});
}

Expr *expr_variable(Variable *variable) {
    return expr_element(variable, NULL);
}

Expr *expr_element(Variable *array, Expr *index) {
    /* Code that cannot run may index out of bounds, which compilers warn of. */
    if (index && (index->high < 0 || index->low >= array->length))
        index = expr_integer(0);
    if (array->table && index && expr_is_constant(index))
        return array->real ? expr_real(array->table[index->low])
                           : expr_integer((int64_t)array->table[index->low]);
    return expr_new((Expr){.kind = EXPR_VARIABLE,
                           .real = array->real,
                           .low = array->low,
                           .high = array->high,
                           .variable = array,
                           .a = index});
}

static Expr *condition_new(ExprKind kind, Expr *a, Expr *b) {
    return expr_new((Expr){.kind = kind, .high = 1, .a = a, .b = b});
}

static bool is_condition(const Expr *a) {
    return !a->real && a->low == 0 && a->high == 1;
}

Expr *expr_not(Expr *a) {
    if (a->kind == EXPR_INTEGER)
        return expr_integer(!a->low);
    if (a->kind == EXPR_NOT)
        return a->a;
    if (a->kind == EXPR_EQUAL || a->kind == EXPR_NOT_EQUAL)
        return condition_new(a->kind == EXPR_EQUAL ? EXPR_NOT_EQUAL : EXPR_EQUAL, a->a, a->b);
    return condition_new(EXPR_NOT, a, NULL);
}

Expr *expr_and(Expr *a, Expr *b) {
    if (expr_always(a, 0) || expr_always(b, 1) || a == b)
        return a;
    return expr_always(a, 1) || expr_always(b, 0) ? b : condition_new(EXPR_AND, a, b);
}

Expr *expr_or(Expr *a, Expr *b) {
    if (expr_always(a, 1) || expr_always(b, 0) || a == b)
        return a;
    return expr_always(a, 0) || expr_always(b, 1) ? b : condition_new(EXPR_OR, a, b);
}

Expr *expr_select(Expr *condition, Expr *yes, Expr *no) {
    if (expr_is_constant(condition) || yes == no)
        return condition->low ? yes : no;
    if (yes->real || no->real) {
        yes = expr_to_real(yes);
        no = expr_to_real(no);
    } else if (least(yes->low, no->low) == 0 && most(yes->high, no->high) == 1) {
        if (expr_is_constant(yes))
            return yes->low ? expr_or(condition, no) : expr_and(expr_not(condition), no);
        if (expr_is_constant(no))
            return no->low ? expr_or(expr_not(condition), yes) : expr_and(condition, yes);
    }
    return expr_new((Expr){.kind = EXPR_SELECT,
                           .real = yes->real,
                           .low = least(yes->low, no->low),
                           .high = most(yes->high, no->high),
                           .a = condition,
                           .b = yes,
                           .c = no});
}

Expr *expr_merge(Expr *condition, Expr *yes, Expr *no) {
    bool same = yes->kind == EXPR_INTEGER && expr_always(no, yes->low);
    return same ? yes : expr_select(condition, yes, no);
}

static bool is_comparison(ExprKind kind) {
    switch (kind) {
    case ANY_COMPARISON: return true;
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION:
    case ANY_NON_BINARY: break;
    }
    return false;
}

bool expr_compares(const Expr *expr) {
    return is_comparison(expr->kind);
}

static Expr *real_binary(ExprKind kind, Expr *a, Expr *b) {
    if (!expr_is_constant(a) || !expr_is_constant(b))
        return is_comparison(kind) ? condition_new(kind, a, b)
                                   : expr_new((Expr){.kind = kind, .real = true, .a = a, .b = b});
    switch (kind) {
    case EXPR_EQUAL: return expr_integer(a->number == b->number);
    case EXPR_NOT_EQUAL: return expr_integer(a->number != b->number);
    case EXPR_LESS: return expr_integer(a->number < b->number);
    case EXPR_LESS_EQUAL: return expr_integer(a->number <= b->number);
    case EXPR_ADD: return expr_real(a->number + b->number);
    case EXPR_SUBTRACT: return expr_real(a->number - b->number);
    case EXPR_MULTIPLY: return expr_real(a->number * b->number);
    case EXPR_DIVIDE: return expr_real(a->number / b->number);
    case EXPR_REMAINDER: return expr_real(fmod(a->number, b->number));
    case ANY_BIT_OPERATION:
    case ANY_NON_BINARY: break;
    }
    UNEXPECTED_KIND();
}

static bool chooses_a_constant(const Expr *a) {
    return a->kind == EXPR_SELECT && (expr_is_constant(a->b) || expr_is_constant(a->c));
}

static bool same_scalar(const Expr *a, const Expr *b) {
    return a == b || (a->kind == EXPR_VARIABLE && a->variable == b->variable && !a->a);
}

static Expr *integers_equal(Expr *a, Expr *b) {
    if (a->high < b->low || b->high < a->low)
        return expr_integer(0);
    if (same_scalar(a, b) || (expr_is_constant(a) && expr_is_constant(b)))
        return expr_integer(1);
    if (expr_is_constant(a))
        return integers_equal(b, a);
    if (expr_is_constant(b) && is_condition(a))
        return b->low ? a : expr_not(a);
    if (expr_is_constant(b) && chooses_a_constant(a))
        return expr_select(a->a, integers_equal(a->b, b), integers_equal(a->c, b));
    return condition_new(EXPR_EQUAL, a, b);
}

static Expr *integers_compare(ExprKind kind, Expr *a, Expr *b) {
    if (kind == EXPR_EQUAL)
        return integers_equal(a, b);
    if (kind == EXPR_NOT_EQUAL)
        return expr_not(integers_equal(a, b));
    REQUIRE(kind == EXPR_LESS || kind == EXPR_LESS_EQUAL);
    int slack = kind == EXPR_LESS_EQUAL;
    if (same_scalar(a, b))
        return expr_integer(slack);
    if (a->high < b->low + slack)
        return expr_integer(1);
    return a->low >= b->high + slack ? expr_integer(0) : condition_new(kind, a, b);
}

static void range_of_product(Expr *result, const Expr *a, int64_t low, int64_t high) {
    result->low = least(least(product(a->low, low), product(a->low, high)),
                        least(product(a->high, low), product(a->high, high)));
    result->high = most(most(product(a->low, low), product(a->low, high)),
                        most(product(a->high, low), product(a->high, high)));
}

static void range_of_quotient(Expr *result, const Expr *a, const Expr *b) {
    result->low = b->low > 0 ? least(a->low / b->low, a->low / b->high) : -magnitude(a);
    result->high = b->low > 0 ? most(a->high / b->low, a->high / b->high) : magnitude(a);
}

static void range_of_remainder(Expr *result, const Expr *a, const Expr *b) {
    int64_t largest = most(magnitude(b) - 1, 0);
    result->low = most(least(a->low, 0), -largest);
    result->high = least(most(a->high, 0), largest);
}

/* The result needs no more bits than the wider operand. */
static void range_of_bits(Expr *result, const Expr *a, const Expr *b) {
    int64_t span = 1;
    while (span <= most(a->high, b->high) || -span > least(a->low, b->low))
        span *= 2;
    result->low = a->low < 0 || b->low < 0 ? -span : 0;
    result->high = span - 1;
    if (result->kind == EXPR_BIT_AND && (a->low >= 0 || b->low >= 0)) {
        result->low = 0;
        result->high = least(a->low >= 0 ? a->high : span, b->low >= 0 ? b->high : span);
    }
}

static Expr *integers_compute(ExprKind kind, Expr *a, Expr *b) {
    Expr result = {.kind = kind, .a = a, .b = b};
    bool constant = expr_is_constant(a) && expr_is_constant(b);
    switch (kind) {
    case EXPR_ADD:
        result.low = saturate(a->low + b->low);
        result.high = saturate(a->high + b->high);
        break;
    case EXPR_SUBTRACT:
        result.low = saturate(a->low - b->high);
        result.high = saturate(a->high - b->low);
        break;
    case EXPR_MULTIPLY: range_of_product(&result, a, b->low, b->high); break;
    case EXPR_DIVIDE:
        if (constant)
            return expr_integer(b->low ? a->low / b->low : 0);
        range_of_quotient(&result, a, b);
        break;
    case EXPR_REMAINDER:
        if (constant)
            return expr_integer(b->low ? a->low % b->low : 0);
        range_of_remainder(&result, a, b);
        break;
    case EXPR_BIT_AND:
    case EXPR_BIT_OR:
    case EXPR_BIT_XOR:
        if (constant)
            return expr_integer(kind == EXPR_BIT_AND  ? a->low & b->low
                                : kind == EXPR_BIT_OR ? a->low | b->low
                                                      : a->low ^ b->low);
        range_of_bits(&result, a, b);
        break;
    case EXPR_SHIFT_LEFT:
        range_of_product(&result, a, (int64_t)1 << b->low, (int64_t)1 << b->high);
        break;
    case EXPR_SHIFT_RIGHT:
        result.low = least(a->low >> b->low, a->low >> b->high);
        result.high = most(a->high >> b->low, a->high >> b->high);
        break;
    case ANY_COMPARISON:
    case ANY_NON_BINARY: UNEXPECTED_KIND();
    }
    return expr_new(result);
}

/* Whether the operator, with `b` on its right, gives its left operand. */
static bool is_identity(ExprKind kind, const Expr *b) {
    switch (kind) {
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE: return expr_always(b, 1);
    case EXPR_ADD:
    case EXPR_SUBTRACT:
    case EXPR_BIT_OR:
    case EXPR_BIT_XOR:
    case EXPR_SHIFT_LEFT:
    case EXPR_SHIFT_RIGHT: return expr_always(b, 0);
    case EXPR_REMAINDER:
    case EXPR_BIT_AND:
    case ANY_COMPARISON:
    case ANY_NON_BINARY: break;
    }
    return false;
}

Expr *expr_binary(ExprKind kind, Expr *a, Expr *b) {
    if (a->real || b->real)
        return real_binary(kind, expr_to_real(a), expr_to_real(b));
    if (is_comparison(kind))
        return integers_compare(kind, a, b);
    if (kind == EXPR_ADD && expr_always(a, 0))
        return b;
    return is_identity(kind, b) ? a : integers_compute(kind, a, b);
}

Expr *expr_is(Expr *a, int64_t value) {
    return expr_binary(EXPR_EQUAL, a, expr_integer(value));
}

Expr *expr_plus(Expr *a, int64_t value) {
    return value < 0 ? expr_binary(EXPR_SUBTRACT, a, expr_integer(-value))
                     : expr_binary(EXPR_ADD, a, expr_integer(value));
}

Expr *expr_between(Expr *a, int64_t low, int64_t high) {
    if (low == high)
        return expr_is(a, low);
    return expr_and(expr_binary(EXPR_LESS_EQUAL, expr_integer(low), a),
                    expr_binary(EXPR_LESS_EQUAL, a, expr_integer(high)));
}

Expr *expr_to_real(Expr *a) {
    if (a->real)
        return a;
    return expr_is_constant(a) ? expr_real((double)a->low)
                               : expr_new((Expr){.kind = EXPR_TO_REAL, .real = true, .a = a});
}

Expr *expr_math(const char *function, Expr *a, Expr *b) {
    return expr_new((Expr){.kind = EXPR_MATH,
                           .real = true,
                           .function = function,
                           .a = expr_to_real(a),
                           .b = b ? expr_to_real(b) : NULL});
}

Expr *expr_host(int site, Expr *a, Expr *b) {
    return expr_new((Expr){.kind = EXPR_HOST, .real = true, .low = site, .a = a, .b = b});
}

Expr *expr_within(Expr *a, int64_t low, int64_t high) {
    if (a->kind == EXPR_TO_REAL)
        return expr_within(a->a, low, high);
    if (a->kind == EXPR_REAL)
        return expr_integer(
            a->number >= (double)low && a->number <= (double)high ? (int64_t)a->number : low);
    if (a->real)
        return expr_new((Expr){.kind = EXPR_TO_INTEGER, .low = low, .high = high, .a = a});
    if (a->low >= low && a->high <= high)
        return a;
    if (a->high < low || a->low > high)
        return expr_integer(low);
    Expr narrowed = *a;
    narrowed.low = most(a->low, low);
    narrowed.high = least(a->high, high);
    return expr_new(narrowed);
}

Expr *expr_join(ExprKind kind, Expr **terms, int count) {
    if (count <= 1)
        return count ? terms[0] : expr_integer(kind == EXPR_AND);
    int half = (count + 1) / 2;
    Expr *left = expr_join(kind, terms, half), *right = expr_join(kind, terms + half, count - half);
    return kind == EXPR_AND ? expr_and(left, right) : expr_or(left, right);
}

const char *expr_operator(ExprKind kind) {
    switch (kind) {
    case EXPR_AND: return "&&";
    case EXPR_OR: return "||";
    case EXPR_EQUAL: return "==";
    case EXPR_NOT_EQUAL: return "!=";
    case EXPR_LESS: return "<";
    case EXPR_LESS_EQUAL: return "<=";
    case EXPR_ADD: return "+";
    case EXPR_SUBTRACT: return "-";
    case EXPR_MULTIPLY: return "*";
    case EXPR_DIVIDE: return "/";
    case EXPR_REMAINDER: return "%";
    case EXPR_BIT_AND: return "&";
    case EXPR_BIT_OR: return "|";
    case EXPR_BIT_XOR: return "^";
    case EXPR_SHIFT_LEFT: return "<<";
    case EXPR_SHIFT_RIGHT: return ">>";
    case EXPR_INTEGER:
    case EXPR_VARIABLE:
    case EXPR_NOT:
    case EXPR_SELECT:
    case ANY_REAL_KIND: break;
    }
    return NULL;
}
