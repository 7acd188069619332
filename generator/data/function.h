/* The chart's own functions, each call of which is lowered in place. */
#ifndef DATA_FUNCTION_H
#define DATA_FUNCTION_H

#include "data/scope.h"

/* False for recursion, a function of another chart or with `arguments`, and past the limits. */
bool function_can_inline(const Scope *scope, const Atom *function);
Value function_inline(Scope *scope, const Node *call, int tag, Values arguments);

#endif
