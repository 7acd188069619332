/* Calls: of ECMAScript's own functions, of the chart's, which are lowered in place, and of the
 * host's, whose results are unknown. */
#ifndef DATA_CALL_H
#define DATA_CALL_H

#include "data/scope.h"

Value call_evaluate(Scope *scope, Node *call);

#endif
