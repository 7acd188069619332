/* Inlines the chart's own functions, since the model's procedures take no arguments. */
#ifndef DATA_INLINE_H
#define DATA_INLINE_H

#include "data/scope.h"

typedef struct {
    Node *node; /* NULL if the callee is certain to be no function */
    int tag;    /* its atom, or NONE for a callback that is inlined where it is written */
} Function;

/* These find what to inline for a value, and for a callback that is written in place, which can see
 * the scope's locals. They return false for an unknown value, for a choice of functions, for
 * recursion, for a function of another chart or one that uses `arguments`, and past the limits. */
bool function_of_value(const Scope *scope, Value callee, const Node *written, Function *function);
bool function_of_callback(const Scope *scope, Node *callback, Function *function);

/* Raises an error where the callee is no function. `written` is its expression. */
void callee_check(const Scope *scope, Value callee, const Node *written, Location at);
Value function_inline(Scope *scope, const Node *call, Function function, Values arguments);

#endif
