/* The `splice` method of arrays. */
#ifndef DATA_SPLICE_H
#define DATA_SPLICE_H

#include "data/scope.h"

/* The arrays and the arguments must be snapshots. False, with no code, if the start or the count is
 * unknown or may be a fraction. */
bool arrays_splice(Scope *scope, const Node *call, Value arrays, Values arguments, Value *result);

#endif
