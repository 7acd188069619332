/* Lowers expressions. Their side effects and errors are appended to the scope's code. The value
 * that comes back has no side effects, and is valid until more code is appended; value_snapshot
 * makes it last longer. */
#ifndef DATA_EVALUATE_H
#define DATA_EVALUATE_H

#include "data/scope.h"

Value evaluate(Scope *scope, Node *node);
/* From left to right. The side effects of a later one do not change the value of an earlier one. */
Values evaluate_all(Scope *scope, Nodes nodes);
Values evaluate_two(Scope *scope, Node *first, Node *second);
/* For values that are only logged or handed to the host, and so cannot affect the chart. */
Values evaluate_all_as_output(const Scope *scope, Nodes nodes);
/* Whether the expression picks one of several values, as `table[key]` and `a || b` do. If null or
 * undefined would be an error there, what it picks by matters even in a <log>. */
bool node_selects(const Node *node);
/* The scope for an operand in such a place. */
Scope *scope_for_selection(Scope *scope, const Node *node);
/* Lowers only the errors and side effects of an expression whose value is just logged. */
void evaluate_logged(const Scope *scope, Node *node);
/* Applies a binary operator. If an operand comes from an input's payload, this also notes how it is
 * used (see data/field.h). */
Value evaluate_operator(const Scope *scope, Operator op, Value a, Value b, Location at);

/* Stores a value at a location such as `a.b[c]`, which is evaluated after it. */
void assignment_store(Scope *scope, Node *location, Value value);

/* Lowers one case of cases_lower. `text` is the value as a string, or NULL for undefined and
 * null. */
typedef void CaseLowering(Scope *scope, const char *text, void *context);

/* Lowers a switch with one case for each value that an attribute such as `eventexpr` can have.
 * False, with no code, if the values cannot be listed. */
bool cases_lower(Scope *scope, Value value, CaseLowering *lower_case, void *context);

/* A snapshot of the attribute's value. NULL, for a missing attribute, gives undefined. */
Value attribute_evaluate(Scope *scope, Node *attribute);

#endif
