/* Offering an event to the transitions that await it.
 *
 * Where many transitions await a wide descriptor such as `*` or `error`, the events that it matches
 * share one piece of code for it. So the model does not grow as events times transitions. */
#ifndef LOWER_SEMANTICS_DISPATCH_H
#define LOWER_SEMANTICS_DISPATCH_H

#include "lower/structure/instance.h"

/* Selects among the transitions that the name matches, and fires what it selects. */
void dispatch_event(Code *code, Instance *instance, const char *name);
/* transition_may_fire holds for one of them. */
Expr *dispatch_may_fire(Instance *instance, const char *name);

/* transition_may_fire holds for one of them. */
Expr *transitions_may_fire(Instance *instance, Transitions transitions);

#endif
