/* The events that a <final> brings about. */
#ifndef LOWER_EVENTS_DONE_H
#define LOWER_EVENTS_DONE_H

#include "lower/structure/instance.h"

/* Each takes the site of the <final>. */
void done_states_raise(Code *code, const Context *context);
void done_invoke_send(Code *code, const Context *context);

#endif
