/* Marks the steps of an invoked chart by which the runtime knows an endless restart for a livelock.
 * For a chart that is not invoked, these do nothing. */
#ifndef LOWER_EVENTS_RESTART_H
#define LOWER_EVENTS_RESTART_H

#include "lower/structure/instance.h"

void restart_mark_start(Code *code, const Instance *instance);
void restart_mark_entry(Code *code, const Instance *instance, const State *state);
/* For a <send> to its parent that has no delay. */
void restart_mark_answer(Code *code, const Instance *instance);

#endif
