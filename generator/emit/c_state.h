/* The checker's State: its fields, their first values, and the keys of its hash. */
#ifndef EMIT_C_STATE_H
#define EMIT_C_STATE_H

#include "emit/identifiers.h"

/* Appends the definitions that templates/c_state.m4 needs, and that of the runtime's table of
 * variables. Returns each variable's place in that table, or NONE. */
const int *c_state_define(Text *input, const Model *model, const Identifiers *names);

#endif
