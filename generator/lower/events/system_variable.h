/* _event, _sessionid, _name and _ioprocessors. */
#ifndef LOWER_EVENTS_SYSTEM_VARIABLE_H
#define LOWER_EVENTS_SYSTEM_VARIABLE_H

#include "lower/events/event.h"

/* False if the name is none of them. */
bool system_variable_load(const Scope *scope, const char *name, Value *value);
/* Whether the chart may read this field of _event while that is this event. */
bool event_field_is_read(const Event *event, const char *key);

#endif
