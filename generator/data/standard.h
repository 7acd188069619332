/* Calls of ECMAScript's own functions, such as Math.floor and parseInt. */
#ifndef DATA_STANDARD_H
#define DATA_STANDARD_H

#include "data/scope.h"

/* `name` is the text of the callee, for which name_is_standard holds. */
Value standard_call(Scope *scope, const Node *call, const char *name);

#endif
