/* ECMAScript's operators on values. None has a side effect or raises an error. */
#ifndef DATA_OPERATION_H
#define DATA_OPERATION_H

#include "data/value.h"

/* The result is unknown where lurch cannot compute it, or where the chart's language might give
 * another answer than ECMAScript. */
Value operation_unary(Language language, Operator op, Value operand);
/* Any operator from OPERATOR_ADD to OPERATOR_NOT_SAME. */
Value operation_binary(Language language, Operator op, Value left, Value right);

/* Whether the language agrees with ECMAScript on which values of the type are true. */
bool truth_agrees(Language language, Type type);

static inline bool operator_compares(Operator op) {
    return op >= OPERATOR_LESS && op <= OPERATOR_NOT_SAME;
}
/* A Computation, whose context points to a binary Operator. */
bool operation_compute(const Constant *operands, int count, const void *op, Constant *result);

#endif
