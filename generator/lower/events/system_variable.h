/* _event, _sessionid, _name and _ioprocessors. */
#ifndef LOWER_EVENTS_SYSTEM_VARIABLE_H
#define LOWER_EVENTS_SYSTEM_VARIABLE_H

#include "data/scope.h"

/* False if the name is none of them. */
bool system_variable_load(const Scope *scope, const char *name, Value *value);

#endif
