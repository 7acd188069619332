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
Values evaluate_all_as_output(const Scope *scope, Nodes nodes);
/* For a value that is only logged, of which just the errors and the side effects matter. */
void evaluate_logged(const Scope *scope, Node *node);
/* Applies a binary operator to values, and notes what that says of a payload. */
Value evaluate_operator(const Scope *scope, Operator op, Value a, Value b, Location at);

/* Stores a value at a location such as `a.b[c]`, which is evaluated after it. */
void assignment_store(Scope *scope, Node *location, Value value);

/* `text` is NULL where the value is undefined or null. */
typedef void CaseLowering(Scope *scope, const char *text, void *context);

/* False, with no code, if the values cannot be listed. */
bool cases_lower(Scope *scope, Value value, CaseLowering *lower_case, void *context);

/* The attribute's value, which later code does not disturb. NULL gives undefined. */
Value attribute_evaluate(Scope *scope, Node *attribute);

#endif
