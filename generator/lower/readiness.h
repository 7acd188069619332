/* Whether any of a set of transitions may fire, at a cost that does not grow with the set. */
#ifndef LOWER_READINESS_H
#define LOWER_READINESS_H

#include "lower/instance.h"

/* transition_may_fire holds for one of them. */
Expr *transitions_may_fire(Instance *instance, Transitions transitions);

#endif
