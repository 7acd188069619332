/* Appendix D's main event loop, for one chart: starting, taking an event, and settling. */
#ifndef LOWER_SEMANTICS_MACROSTEP_H
#define LOWER_SEMANTICS_MACROSTEP_H

#include "lower/events/event.h"

/* The number of the chart that is not yet stable, from 1, or else 0. */
Expr *chart_unstable(void);

void macrostep_start(Code *code, Instance *instance);
/* Handles the current event, which is this one, or else one of these. */
void macrostep_take(Code *code, Instance *instance, Event *event);
void macrostep_take_any(Code *code, Instance *instance, Events events);
/* One microstep of a chart that is not yet stable. */
void macrostep_continue(Code *code, Instance *instance);

/* Whether any event at all could set off one of its eventless transitions, in a stable state. */
Expr *instance_reacts_to_any_event(Instance *instance);

#endif
