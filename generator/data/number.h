/* Arithmetic with ECMAScript's meaning: in integers where the ranges prove that exact, and in
 * doubles elsewhere. */
#ifndef DATA_NUMBER_H
#define DATA_NUMBER_H

#include "data/value.h"

/* The result of ToNumber. NaN is a separate flag, so that a value which is an integer or
 * `undefined` can still be compared in integers. */
typedef struct {
    Expr *number, *is_nan;
    bool unsure_zero; /* as in NumberSet */
} Numeric;

Numeric number_of(Value value);
Value number_value(Numeric numeric);

/* These take primitives. `op` is from OPERATOR_ADD to OPERATOR_SHIFT_UNSIGNED. */
Value number_compute(Operator op, Value left, Value right);
Value number_negate(Value value);
Expr *number_compare(ExprKind kind, Value left, Value right);

/* Calls a function of numbers by its full name, such as "Math.floor". False if the model cannot
 * compute it at run time for these arguments. */
bool number_function(const char *name, Values arguments, Value *result);

#endif
