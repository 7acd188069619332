/* Leaving states, children first, and recording their histories. */
#ifndef LOWER_SEMANTICS_EXIT_H
#define LOWER_SEMANTICS_EXIT_H

#include "lower/structure/instance.h"

/* Leaves all that is active inside a state. `active` is the state itself, or one inside it that is
 * known to be active, which saves looking. With `replaced`, the next thing that any code can see of
 * the state is its new child, so its variable is not cleared. */
void exit_below(Code *code, Instance *instance, const State *state, const State *active,
                bool replaced);
/* The same, with the state itself, apart from its parent's variable. */
void exit_of(Code *code, Instance *instance, const State *state, const State *active);

#endif
