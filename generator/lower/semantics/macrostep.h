/* Appendix D's mainEventLoop, for one chart. A macrostep begins with the chart's start or with an
 * external event, and goes on in microsteps until the chart is stable. */
#ifndef LOWER_SEMANTICS_MACROSTEP_H
#define LOWER_SEMANTICS_MACROSTEP_H

#include "lower/events/event.h"

/* The number of the chart that is in the middle of a macrostep, from 1, or else 0. */
Expr *chart_unstable(void);

void macrostep_start(Code *code, Instance *instance);
/* These begin a macrostep with the current event, which must be this one, or one of these. */
void macrostep_take(Code *code, Instance *instance, Event *event);
void macrostep_take_any(Code *code, Instance *instance, Events events);
/* One microstep of a chart that is not yet stable. */
void macrostep_continue(Code *code, Instance *instance);

/* Whether, in a stable state, any event at all could enable an eventless transition. That is so if
 * the guard reads _event, or needs code such as a guess, which each event makes anew. */
Expr *instance_reacts_to_any_event(Instance *instance);

#endif
