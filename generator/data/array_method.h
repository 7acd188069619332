/* The methods of arrays that lurch follows. */
#ifndef DATA_ARRAY_METHOD_H
#define DATA_ARRAY_METHOD_H

#include "data/scope.h"

/* Calls a method of `arrays`, which is pinned. False if it is none that lurch follows. */
bool array_call(Scope *scope, const Node *call, Value arrays, const char *method, Values arguments,
                Value *result);

#endif
