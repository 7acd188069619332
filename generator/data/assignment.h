/* Stores to variables and members. */
#ifndef DATA_ASSIGNMENT_H
#define DATA_ASSIGNMENT_H

#include "data/scope.h"

/* Stores a value at a location such as `a.b[c]`, which is evaluated after it. */
void assignment_store(Scope *scope, Node *location, Value value);
/* A NODE_ASSIGN or a NODE_UPDATE. */
Value assignment_evaluate(Scope *scope, Node *node);

#endif
