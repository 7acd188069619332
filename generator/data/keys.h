/* The keys of objects, for `Object.keys` and `for...in`. */
#ifndef DATA_KEYS_H
#define DATA_KEYS_H

#include "data/scope.h"

/* A new array of the value's keys, which is empty for null and undefined. It is unknown if lurch
 * cannot tell which keys there are, and its elements are unknown if it cannot tell their order. */
Value keys_of(Scope *scope, const Node *node, Value value);

#endif
