/* Statements as C: calls of the macros in templates/c_code.m4, about one for each line. */
#ifndef EMIT_C_STATEMENTS_H
#define EMIT_C_STATEMENTS_H

#include "emit/c_expr.h"
#include "emit/c_stale.h"

typedef struct {
    const Model *model;
    const Identifiers *names;
    const Effects *effects; /* of each procedure */
    CExpressions *expressions;
    bool shares_cases; /* as in c_rows.h */
    int labels;        /* made so far */

    /* For the code in hand. */
    Text calls;
    StaleWriter *stale;
} CWriter;

/* Returns the calls. `stale` is NULL for code that need set no stale bits. */
const char *c_statements_write(CWriter *writer, Code code, int depth, StaleWriter *stale);

#endif
