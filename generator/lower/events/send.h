/* <send> and <cancel>. */
#ifndef LOWER_EVENTS_SEND_H
#define LOWER_EVENTS_SEND_H

#include "data/scope.h"

void send_lower(Scope *scope, const Action *send);
void cancel_lower(Scope *scope, const Action *cancel);

#endif
