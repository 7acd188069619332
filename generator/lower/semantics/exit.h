/* Leaving states: Appendix D's computeExitSet and exitStates. */
#ifndef LOWER_SEMANTICS_EXIT_H
#define LOWER_SEMANTICS_EXIT_H

#include "lower/structure/instance.h"

/* Leaves all the active descendants of `state`. `active` is a descendant that is known to be
 * active, such as a transition's source, or else `state` itself. `replaced` promises that a new
 * child is entered before any code looks, so that the state's variable need not be cleared. */
void exit_below(Code *code, Instance *instance, const State *state, const State *active,
                bool replaced);
/* The same, and then leaves `state` itself. The caller must update the parent's variable. */
void exit_of(Code *code, Instance *instance, const State *state, const State *active);

#endif
