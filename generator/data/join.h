/* The `join` method of arrays. */
#ifndef DATA_JOIN_H
#define DATA_JOIN_H

#include "data/scope.h"

/* The result needs no code. It is unknown if the strings that it can be are too many to list. */
Value arrays_join(const Node *call, Value arrays, Values arguments);

#endif
