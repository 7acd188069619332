/* Calls of functions and methods. */
#ifndef DATA_CALL_H
#define DATA_CALL_H

#include "data/scope.h"

Value call_evaluate(Scope *scope, Node *call);

#endif
