/* The `delay` or `delayexpr` of a <send>. */
#ifndef LOWER_DELAY_H
#define LOWER_DELAY_H

#include "data/scope.h"

/* The delay in the model's units, which later code does not disturb. NULL gives 0. */
Expr *delay_evaluate(Scope *scope, Node *delay);

#endif
