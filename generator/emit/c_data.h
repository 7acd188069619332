/* The data of a checker: its State, the constants that name the chart's parts, the keys of its
 * hash, and the tables that describe the chart to the runtime. */
#ifndef EMIT_C_DATA_H
#define EMIT_C_DATA_H

#include "emit/c_guards.h"
#include "emit/c_locals.h"

/* Appends the definitions that templates/c_checker.m4 needs. Returns the conditions that the tables
 * refer to by number. */
Exprs c_data_define(Text *input, const Model *model, CExpressions *expressions,
                    const Locals *locals, const CGuards *guards, bool standalone);

#endif
