/* ECMAScript lets each engine approximate Math.sin and its like, so their last digits are unsure.
 * Such a number is marked in its type. Whatever could depend on those digits is listed as
 * guessed. */
#ifndef DATA_APPROXIMATION_H
#define DATA_APPROXIMATION_H

#include "data/scope.h"

/* Takes a function's full name. */
bool function_approximates(const char *name);

/* An operation that has been lowered. `compute` and `context` are as for value_tabulate. */
typedef struct {
    Location at;
    Values operands;
    Computation *compute;
    const void *context;
    bool approximates; /* engines may differ on it, even for the same operands */
    bool continuous;   /* a slight change of an operand changes its result only slightly */
} Operation;

/* Returns the operation's result, with the mark if it needs one. */
Value approximation_track(const Scope *scope, Operation operation, Value result);

#endif
