/* A word is an integer in every lane at once, as one wire for each of its bits. */
#ifndef LANES_WORD_H
#define LANES_WORD_H

#include "lanes/circuit.h"
#include "model/code.h"

enum { WIDEST_WORD = 64 };

typedef struct {
    int width;
    bool is_signed; /* in two's complement */
} Shape;

typedef struct {
    Shape shape;
    Wire bits[WIDEST_WORD]; /* from the lowest */
} Word;

Shape shape_of_range(int64_t low, int64_t high);

Word word_constant(int64_t value);
Word word_of_wire(Wire wire);
/* A place beyond the width gives the sign, and a negative one gives 0. */
Wire word_bit(const Word *word, int place);
Word word_select(Circuit *circuit, Wire condition, const Word *yes, const Word *no, Shape shape);

Wire word_equal(Circuit *circuit, const Word *a, const Word *b);
Wire word_is(Circuit *circuit, const Word *word, int64_t value);
Wire word_less(Circuit *circuit, const Word *a, const Word *b);
/* Arithmetic, or an operation on bits. It is right in the lanes where the result fits the shape. */
Word word_compute(Circuit *circuit, ExprKind kind, const Word *a, const Word *b, Shape shape);

#endif
