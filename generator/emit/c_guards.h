/* The code that works out one word of guards at once.
 *
 * Most of a chart's guards have the form (a == 1 || a == 4 || b == 2 || OTHER) && REST. Where many
 * test one variable, a table gives all their bits, so the work does not grow with the states. */
#ifndef EMIT_C_GUARDS_H
#define EMIT_C_GUARDS_H

#include "emit/c_expr.h"

/* Returns the calls that set `bits` for the moves, which all lie in one word. */
const char *c_guards_write(CExpressions *expressions, const Model *model, Numbers moves);

#endif
