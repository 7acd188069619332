/* A microstep: Appendix D's selectTransitions, removeConflictingTransitions and microstep, worked
 * out while generating for one set of candidates, such as those that an event matches. */
#ifndef LOWER_SEMANTICS_SELECT_H
#define LOWER_SEMANTICS_SELECT_H

#include "lower/structure/instance.h"

/* Selects among the candidates, which are in document order, and fires what it selects. */
void select_and_fire(Code *code, Instance *instance, Transitions candidates);
/* A variable that select_and_fire sets if it selects anything. The caller clears it beforehand. */
Variable *selected_flag(void);

#endif
