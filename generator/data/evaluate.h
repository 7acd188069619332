/* Lowers expressions and scripts. Side effects and errors go to the scope's code, and what comes
 * back is pure, and holds until more code is added. */
#ifndef DATA_EVALUATE_H
#define DATA_EVALUATE_H

#include "data/scope.h"

Value evaluate(Scope *scope, Node *node);
/* In order, so that no later one disturbs an earlier. */
Values evaluate_all(Scope *scope, Nodes nodes);
Values evaluate_two(Scope *scope, Node *first, Node *second);
/* For values that are only logged, or handed to the host. */
Values evaluate_all_shown(const Scope *scope, Nodes nodes);
/* For a value that is only logged, of which just the errors and the side effects matter. */
void evaluate_logged(const Scope *scope, Node *node);
/* Applies a binary operator to values, and notes what that says of a payload. */
Value evaluate_operator(const Scope *scope, Operator op, Value a, Value b, Location at);

#endif
