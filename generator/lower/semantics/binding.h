/* Giving <data> its first values. */
#ifndef LOWER_SEMANTICS_BINDING_H
#define LOWER_SEMANTICS_BINDING_H

#include "lower/structure/instance.h"

/* The data that is bound at the start, and then the chart's script. Until this has been called in
 * a pass, the chart's variables count as not yet set. */
Procedure *binding_at_start(Instance *instance);
/* With late binding, a state's data, the first time that it is entered. */
void binding_on_entry(Code *code, Instance *instance, const State *state);

#endif
