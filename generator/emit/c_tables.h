/* The tables in which a checker describes the chart to the runtime. */
#ifndef EMIT_C_TABLES_H
#define EMIT_C_TABLES_H

#include "model/model.h"

/* Appends the definitions that templates/c_tables.m4 needs. `places` is from c_state_define. */
void c_tables_define(Text *input, const Model *model, const int *places);

#endif
