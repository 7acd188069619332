#ifndef MODEL_TOTAL_H
#define MODEL_TOTAL_H

#include "model/code.h"

/* Whether a condition is defined in every state, as a total function is, so that a back end may
 * evaluate it without the conditions that guard it. It then stays within every array and within 32
 * bits, divides by no zero, and gives 0 or 1. The time grows with Expr.size. */
bool condition_is_total(const Expr *condition);

#endif
