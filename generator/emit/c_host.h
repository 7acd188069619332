/* The part of a checker that holds the user's C. */
#ifndef EMIT_C_HOST_H
#define EMIT_C_HOST_H

#include "emit/c_expr.h"

/* `conditions` are those that the runtime can ask for. */
void c_host_define(Text *input, const Model *model, const CExpressions *expressions,
                   Exprs conditions);

#endif
