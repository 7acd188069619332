/* The methods of arrays that lurch can compute. */
#ifndef DATA_ARRAY_METHOD_H
#define DATA_ARRAY_METHOD_H

#include "data/scope.h"

/* Calls a method on whichever array the value `arrays` is, which must be a snapshot. False if lurch
 * cannot compute that method. */
bool array_call(Scope *scope, const Node *call, Value arrays, const char *method, Values arguments,
                Value *result);

#endif
