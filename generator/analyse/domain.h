/* A transition's domain, which is the innermost state that it neither exits nor enters, and the
 * states that it may exit and enter. */
#ifndef ANALYSE_DOMAIN_H
#define ANALYSE_DOMAIN_H

#include "read/chart.h"

/* The domain, or NULL if the transition has no target. For a target that is a history, the true
 * domain depends on what was recorded, and this is the widest that it can be. */
const State *transition_domain(const Transition *transition);
/* The first state, from the source up, that could be the domain. */
const State *transition_lowest_domain(const Transition *transition);

/* These return false only if the transition certainly cannot. The first also accepts the transition
 * of an <initial>. */
bool transition_may_enter(const Transition *transition, const State *state);
bool transition_may_exit(const Transition *transition, const State *state);

/* Whether all the states are inside `ancestor`, apart from `except`, which may be NULL. */
bool states_inside(States states, const State *ancestor, const State *except);

#endif
