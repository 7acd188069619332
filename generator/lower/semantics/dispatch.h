/* Offering an event to the transitions that await it, and testing beforehand whether any of them
 * may fire. */
#ifndef LOWER_SEMANTICS_DISPATCH_H
#define LOWER_SEMANTICS_DISPATCH_H

#include "lower/structure/instance.h"

/* Selects among the transitions that the name matches, and fires what it selects. */
void dispatch_event(Code *code, Instance *instance, const char *name);
/* Whether transition_may_fire holds for any transition that the name matches. */
Expr *dispatch_may_fire(Instance *instance, const char *name);

/* The same for any of these transitions. */
Expr *transitions_may_fire(Instance *instance, Transitions transitions);

#endif
