/* How far a transition reaches: its domain, and the states that it may leave and enter. */
#ifndef ANALYSE_DOMAIN_H
#define ANALYSE_DOMAIN_H

#include "read/chart.h"

/* The widest domain that it can have, or NULL if it has no target. */
const State *transition_domain(const Transition *transition);
/* The first state, from the source up, that could be the domain. */
const State *transition_lowest_domain(const Transition *transition);

/* Cautious estimates. The first also takes an <initial>'s transition. */
bool transition_may_enter(const Transition *transition, const State *state);
bool transition_may_exit(const Transition *transition, const State *state);

/* Each of the states but `except`, which may be NULL, is inside the ancestor. */
bool states_inside(States states, const State *ancestor, const State *except);

#endif
