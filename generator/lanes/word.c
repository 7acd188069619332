/* The textbook circuits: a ripple-carry adder, multiplication by shifts and additions, long
 * division, and a barrel shifter. Gates fold constants, so a constant operand needs no special
 * case. */
#include "lanes/word.h"

enum { SHIFT_BITS = 5 };

Shape shape_of_range(int64_t low, int64_t high) {
    int width = 0;
    while (high >> width > 0 || low >> width < -1)
        width++;
    return (Shape){width + (low < 0), low < 0};
}

Word word_constant(int64_t value) {
    Word word = {.shape = shape_of_range(value, value)};
    for (int place = 0; place < word.shape.width; place++)
        word.bits[place] = (Wire)(value >> place & 1);
    return word;
}

Word word_of_wire(Wire wire) {
    return (Word){{1, false}, {wire}};
}

Wire word_bit(const Word *word, int place) {
    if (place < word->shape.width)
        return place < 0 ? NO_LANES : word->bits[place];
    return word->shape.is_signed ? word->bits[word->shape.width - 1] : NO_LANES;
}

static Word word_shifted(const Word *word, int left, Shape shape) {
    Word result = {.shape = shape};
    for (int place = 0; place < shape.width; place++)
        result.bits[place] = word_bit(word, place - left);
    return result;
}

/* The same value, wherever that fits the shape. */
static Word word_fit(const Word *word, Shape shape) {
    return word_shifted(word, 0, shape);
}

Word word_select(Circuit *circuit, Wire condition, const Word *yes, const Word *no, Shape shape) {
    Word result = {.shape = shape};
    for (int place = 0; place < shape.width; place++)
        result.bits[place] =
            wire_select(circuit, condition, word_bit(yes, place), word_bit(no, place));
    return result;
}

/* The place from which both words hold only their signs. */
static int sign_place(const Word *a, const Word *b) {
    return a->shape.width > b->shape.width ? a->shape.width : b->shape.width;
}

/* It compares from the highest bit, so that tests for neighbouring constants share their gates. */
Wire word_equal(Circuit *circuit, const Word *a, const Word *b) {
    Wire same = ALL_LANES;
    for (int place = sign_place(a, b); place >= 0; place--)
        same = wire_and(circuit, same,
                        wire_not(wire_xor(circuit, word_bit(a, place), word_bit(b, place))));
    return same;
}

Wire word_is(Circuit *circuit, const Word *word, int64_t value) {
    Word constant = word_constant(value);
    return word_equal(circuit, word, &constant);
}

/* The highest bit that differs decides, and the sign bit decides the other way round. */
Wire word_less(Circuit *circuit, const Word *a, const Word *b) {
    Wire less = NO_LANES;
    for (int place = 0, sign = sign_place(a, b); place <= sign; place++) {
        Wire left = word_bit(a, place), right = word_bit(b, place);
        Wire decides = left <= ALL_LANES ? wire_not(left) : right;
        less = wire_select(circuit, wire_xor(circuit, left, right),
                           place == sign ? wire_not(decides) : decides, less);
    }
    return less;
}

/* a + b, or a - b in the lanes of `subtracts`. */
static Word word_add(Circuit *circuit, const Word *a, const Word *b, Wire subtracts, Shape shape) {
    Word sum = {.shape = shape};
    Wire carry = subtracts;
    for (int place = 0; place < shape.width; place++)
        sum.bits[place] = wire_add(circuit, word_bit(a, place),
                                   wire_xor(circuit, word_bit(b, place), subtracts), &carry);
    return sum;
}

static Word word_multiply(Circuit *circuit, const Word *a, const Word *b, Shape shape) {
    Word zero = word_constant(0), product = word_fit(&zero, shape);
    for (int place = 0; place < b->shape.width && place < shape.width; place++) {
        Word shifted = word_shifted(a, place, shape);
        Word term = word_select(circuit, b->bits[place], &shifted, &zero, shape);
        bool is_sign = b->shape.is_signed && place == b->shape.width - 1;
        product = word_add(circuit, &product, &term, is_sign ? ALL_LANES : NO_LANES, shape);
    }
    return product;
}

static Wire word_sign(const Word *word) {
    return word_bit(word, word->shape.width);
}

static Word word_negated_in(Circuit *circuit, const Word *word, Wire lanes, Shape shape) {
    Word zero = word_constant(0);
    return word_add(circuit, &zero, word, lanes, shape);
}

/* Long division of the magnitudes. */
static Word word_divide(Circuit *circuit, const Word *a, const Word *b, bool wants_remainder,
                        Shape shape) {
    Word dividend = word_negated_in(circuit, a, word_sign(a), (Shape){a->shape.width, false});
    Word divisor = word_negated_in(circuit, b, word_sign(b), (Shape){b->shape.width, false});
    Word quotient = dividend, rest = word_constant(0);
    for (int place = dividend.shape.width - 1; place >= 0; place--) {
        rest = word_shifted(&rest, 1, (Shape){divisor.shape.width + 1, false});
        rest.bits[0] = dividend.bits[place];
        Shape signed_shape = {rest.shape.width + 1, true};
        Word reduced = word_add(circuit, &rest, &divisor, ALL_LANES, signed_shape);
        quotient.bits[place] = wire_not(word_sign(&reduced));
        rest = word_select(circuit, quotient.bits[place], &reduced, &rest, divisor.shape);
    }
    if (wants_remainder)
        return word_negated_in(circuit, &rest, word_sign(a), shape);
    return word_negated_in(circuit, &quotient, wire_xor(circuit, word_sign(a), word_sign(b)),
                           shape);
}

static Word word_shift(Circuit *circuit, const Word *a, const Word *b, int direction, Shape shape) {
    Word result = direction > 0 ? word_fit(a, shape) : *a;
    for (int place = 0; place < SHIFT_BITS; place++) {
        Word shifted = word_shifted(&result, direction * (1 << place), result.shape);
        result = word_select(circuit, word_bit(b, place), &shifted, &result, result.shape);
    }
    return word_fit(&result, shape);
}

static Word word_bitwise(Circuit *circuit, Wire (*combine)(Circuit *, Wire, Wire), const Word *a,
                         const Word *b, Shape shape) {
    Word result = {.shape = shape};
    for (int place = 0; place < shape.width; place++)
        result.bits[place] = combine(circuit, word_bit(a, place), word_bit(b, place));
    return result;
}

Word word_compute(Circuit *circuit, ExprKind kind, const Word *a, const Word *b, Shape shape) {
    switch (kind) {
    case EXPR_ADD: return word_add(circuit, a, b, NO_LANES, shape);
    case EXPR_SUBTRACT: return word_add(circuit, a, b, ALL_LANES, shape);
    case EXPR_MULTIPLY: return word_multiply(circuit, a, b, shape);
    case EXPR_DIVIDE: return word_divide(circuit, a, b, false, shape);
    case EXPR_REMAINDER: return word_divide(circuit, a, b, true, shape);
    case EXPR_BIT_AND: return word_bitwise(circuit, wire_and, a, b, shape);
    case EXPR_BIT_OR: return word_bitwise(circuit, wire_or, a, b, shape);
    case EXPR_BIT_XOR: return word_bitwise(circuit, wire_xor, a, b, shape);
    case EXPR_SHIFT_LEFT: return word_shift(circuit, a, b, 1, shape);
    case EXPR_SHIFT_RIGHT: return word_shift(circuit, a, b, -1, shape);
    case ANY_COMPARISON:
    case ANY_NON_BINARY: break;
    }
    UNEXPECTED_KIND();
}
