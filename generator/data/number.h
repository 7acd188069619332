/* Arithmetic with ECMAScript's meaning: in integers where the ranges prove that exact, and in
 * doubles elsewhere. */
#ifndef DATA_NUMBER_H
#define DATA_NUMBER_H

#include "data/value.h"

/* ToNumber of a primitive. Keeping NaN apart lets `undefined` or an integer compare as integers. */
typedef struct {
    Expr *number, *is_nan;
    bool unsure_zero;
} Numeric;

Numeric number_of(Value value);
Value number_value(Numeric numeric);

/* These take primitives. `op` is from OPERATOR_ADD to OPERATOR_SHIFT_UNSIGNED. */
Value number_compute(Operator op, Value left, Value right);
Value number_negate(Value value);
Expr *number_compare(ExprKind kind, Value left, Value right);

/* A function of Math, or another that works on numbers, by its full name. False if it has no form
 * that can be computed at run time for these arguments. */
bool number_function(const char *name, Values arguments, Value *result);

#endif
