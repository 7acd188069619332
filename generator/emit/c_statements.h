/* Statements as C: calls of the macros in templates/c_code.m4, about one for each line. */
#ifndef EMIT_C_STATEMENTS_H
#define EMIT_C_STATEMENTS_H

#include "emit/c_guards.h"
#include "emit/c_locals.h"

typedef struct {
    const Model *model;
    const Effects *effects; /* of each procedure */
    CExpressions *expressions;
    CGuards *guards;
    Locals *locals;
    bool shares_cases; /* as in c_rows.h */
    int labels;        /* made so far */
} CWriter;

/* The body of a function, or of a move's `case`. */
typedef struct {
    Code code;
    int depth;           /* of its statements */
    int line;            /* of the chart, if the comment just above it names one */
    const char *leaving; /* the statement that skips the rest of it, or NULL if there is none */
    bool sets_dirty;
    bool from_initial_state;
} CBody;

/* Returns the calls. `declares`, if it is given, learns whether they need braces around them. */
const char *c_body_write(CWriter *writer, CBody body, bool *declares);

#endif
