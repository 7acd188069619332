/* Lowers something once for each value that an attribute such as `eventexpr` can have. */
#ifndef LOWER_CASES_H
#define LOWER_CASES_H

#include "data/scope.h"

/* `text` is NULL where the value is undefined or null. */
typedef void CaseLowering(Scope *scope, const char *text, void *context);

/* False, with no code, if the values cannot be listed. */
bool cases_lower(Scope *scope, Value value, CaseLowering *lower_case, void *context);

/* The attribute's value, which later code does not disturb. NULL gives undefined. */
Value attribute_evaluate(Scope *scope, Node *attribute);

#endif
