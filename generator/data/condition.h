/* Truth, and the operators that decide by it what else is evaluated. */
#ifndef DATA_CONDITION_H
#define DATA_CONDITION_H

#include "data/scope.h"

/* The truth of an expression, with each unknown part guessed. */
Expr *condition_evaluate(Scope *scope, Node *node);
/* The value of `a && b`, `a || b` or `a ?? b`. */
Value condition_combine(Scope *scope, Node *node);
/* The value of `a ? b : c`. */
Value condition_choose(Scope *scope, Node *node);

#endif
