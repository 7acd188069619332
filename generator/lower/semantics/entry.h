/* Entering states. Entry sets are worked out here, so only a history is decided at run time. */
#ifndef LOWER_SEMANTICS_ENTRY_H
#define LOWER_SEMANTICS_ENTRY_H

#include "lower/structure/instance.h"

/* Enters what lies between a state that stays active and the targets inside it, and their
 * defaults. With no targets, enters the state's own default. */
void entry_below(Code *code, Instance *instance, const State *state, States targets);
/* The same, with the state itself. It may be among the targets. */
void entry_of(Code *code, Instance *instance, const State *state, States targets);

#endif
