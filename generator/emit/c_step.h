/* The checker's code: its procedures, guards, claims and moves. */
#ifndef EMIT_C_STEP_H
#define EMIT_C_STEP_H

#include "emit/identifiers.h"

/* Appends the definitions that templates/c_step.m4 needs. Returns the size of the code, in
 * statements and expression nodes. */
int64_t c_step_define(Text *input, const Model *model, const Identifiers *names);

#endif
