/* `try`, `catch`, `finally` and `throw`. */
#ifndef DATA_TRY_H
#define DATA_TRY_H

#include "data/scope.h"

/* Takes a NODE_TRY, and returns whether control can reach its end. */
bool try_lower(Scope *scope, Node *node);
void throw_lower(Scope *scope, Node *node);

#endif
