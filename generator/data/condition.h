/* Conditions, and the short-circuit operators `&&`, `||`, `??` and `?:`. */
#ifndef DATA_CONDITION_H
#define DATA_CONDITION_H

#include "data/scope.h"

/* Whether the expression is truthy. Each part whose truth is unknown is guessed. */
Expr *condition_evaluate(Scope *scope, Node *node);
/* The value of `a && b`, `a || b` or `a ?? b`. */
Value condition_combine(Scope *scope, Node *node);
/* The value of `a ? b : c`. */
Value condition_choose(Scope *scope, Node *node);

#endif
