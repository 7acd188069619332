/* The delay of a <send>. */
#ifndef LOWER_EVENTS_SEND_DELAY_H
#define LOWER_EVENTS_SEND_DELAY_H

#include "data/scope.h"

/* A snapshot of the delay, in the model's units. NULL gives 0. */
Expr *delay_evaluate(Scope *scope, Node *delay);
/* Lowers only its errors and side effects, for a <send> to the host. Returns its value, which is in
 * milliseconds if it is a constant. */
Value delay_check(Scope *scope, Node *delay);

#endif
