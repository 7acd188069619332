/* Data binding: giving each <data> its first value. */
#ifndef LOWER_SEMANTICS_BINDING_H
#define LOWER_SEMANTICS_BINDING_H

#include "lower/structure/instance.h"

/* The procedure that binds the data at the chart's start, and then runs the chart's script. Call
 * this before lowering anything else of the chart in a pass, or that code will allow for its
 * variables being undefined. */
Procedure *binding_at_start(Instance *instance);
/* With late binding, binds a state's data the first time that the state is entered. */
void binding_on_entry(Code *code, Instance *instance, const State *state);
/* Refuses a `set` setting that names no <data>. */
void sets_check(void);

#endif
