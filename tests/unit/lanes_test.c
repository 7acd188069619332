/* Bit-sliced arithmetic, with its gates worked out for one lane, against C's own. */
#include "lanes/word.h"
#include "suite.h"

typedef struct {
    int64_t low, high;
} Range;

static const Range RANGES[] = {{0, 1},  {0, 6},   {2, 19}, {-4, 3},
                               {-9, 5}, {-7, -1}, {3, 3},  {-2, -2}};

static Word operand_make(Circuit *circuit, Range range) {
    if (range.low == range.high)
        return word_constant(range.low);
    Word word = {.shape = shape_of_range(range.low, range.high)};
    for (int place = 0; place < word.shape.width; place++)
        word.bits[place] = wire_coin(circuit);
    return word;
}

static void operand_set(bool *values, const Word *word, int64_t value) {
    for (int place = 0; place < word->shape.width; place++)
        if (word->bits[place] > ALL_LANES)
            values[word->bits[place] / 2] = value >> place & 1;
}

static bool wire_value(const bool *values, Wire wire) {
    return values[wire / 2] != wire % 2;
}

static int64_t word_value(const Circuit *circuit, bool *values, const Word *word) {
    EACH (cell, circuit->cells) {
        bool a = wire_value(values, cell.a), b = wire_value(values, cell.b);
        if (cell.kind == CELL_AND || cell.kind == CELL_XOR)
            values[cell_at] = cell.kind == CELL_AND ? a && b : a != b;
    }
    int64_t value = -(int64_t)wire_value(values, word_bit(word, word->shape.width));
    for (int place = word->shape.width - 1; place >= 0; place--)
        value = 2 * value + wire_value(values, word->bits[place]);
    return value;
}

static Expr *expr_of_range(Range range) {
    Variable *variable = NEW(Variable);
    *variable = (Variable){.low = range.low, .high = range.high};
    return expr_variable(variable);
}

static Word word_of_kind(Circuit *circuit, ExprKind kind, const Word *a, const Word *b,
                         const Expr *expr) {
    if (kind == EXPR_EQUAL)
        return word_of_wire(word_equal(circuit, a, b));
    if (kind == EXPR_LESS)
        return word_of_wire(word_less(circuit, a, b));
    return word_compute(circuit, kind, a, b, shape_of_range(expr->low, expr->high));
}

/* The model's constant folding is the reference. */
static int mistakes_within(ExprKind kind, Range left, Range right) {
    Circuit circuit = {0};
    function_begin(&circuit);
    Word a = operand_make(&circuit, left), b = operand_make(&circuit, right);
    Word result = word_of_kind(&circuit, kind, &a, &b,
                               expr_binary(kind, expr_of_range(left), expr_of_range(right)));
    bool *values = NEW_ARRAY(bool, circuit.cells.count);
    int mistakes = 0;
    for (int64_t x = left.low; x <= left.high; x++)
        for (int64_t y = right.low; y <= right.high; y++) {
            operand_set(values, &a, x);
            operand_set(values, &b, y);
            if (y != 0 || (kind != EXPR_DIVIDE && kind != EXPR_REMAINDER))
                mistakes += !expr_always(expr_binary(kind, expr_integer(x), expr_integer(y)),
                                         word_value(&circuit, values, &result));
        }
    return mistakes;
}

static int mistakes_of(ExprKind kind) {
    int mistakes = 0;
    for (int left = 0; left < COUNT_OF(RANGES); left++)
        for (int right = 0; right < COUNT_OF(RANGES); right++)
            if (kind < EXPR_SHIFT_LEFT || RANGES[right].low >= 0)
                mistakes += mistakes_within(kind, RANGES[left], RANGES[right]);
    return mistakes;
}

static void test_comparisons(void) {
    CU_ASSERT_EQUAL(mistakes_of(EXPR_EQUAL), 0);
    CU_ASSERT_EQUAL(mistakes_of(EXPR_LESS), 0);
}

static void test_arithmetic(void) {
    for (ExprKind kind = EXPR_ADD; kind <= EXPR_SHIFT_RIGHT; kind++)
        CU_ASSERT_EQUAL(mistakes_of(kind), 0);
}

static void test_widest_words(void) {
    Range large = {INTEGER_LIMIT - 3, INTEGER_LIMIT}, small = {-INTEGER_LIMIT, 3 - INTEGER_LIMIT};
    CU_ASSERT_EQUAL(mistakes_within(EXPR_SUBTRACT, small, large), 0);
    CU_ASSERT_EQUAL(mistakes_within(EXPR_LESS, small, large), 0);
    CU_ASSERT_EQUAL(mistakes_within(EXPR_REMAINDER, small, (Range){5, 9}), 0);
}

SUITE(lanes, TEST(test_comparisons), TEST(test_arithmetic), TEST(test_widest_words))
