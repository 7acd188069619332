/* Entering states: Appendix D's computeEntrySet and enterStates. */
#ifndef LOWER_SEMANTICS_ENTRY_H
#define LOWER_SEMANTICS_ENTRY_H

#include "lower/structure/instance.h"

/* Enters the states between `state`, which is already active, and the targets inside it, and then
 * their default descendants. With no targets, enters the default descendants of `state`. */
void entry_below(Code *code, Instance *instance, const State *state, States targets);
/* The same, but first enters `state` itself, which may be one of the targets. */
void entry_of(Code *code, Instance *instance, const State *state, States targets);

#endif
