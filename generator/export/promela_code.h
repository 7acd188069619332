/* Turns flat code into calls of the macros in templates/promela.m4. */
#ifndef EXPORT_PROMELA_CODE_H
#define EXPORT_PROMELA_CODE_H

#include "base/pointer_map.h"
#include "emit/identifiers.h"

/* SPIN's parser runs out of stack on a selection with 10,000. */
enum { PROMELA_MOST_OPTIONS = 1000 };

typedef struct {
    const Model *model;
    Identifiers names;
    PointerMap labels;
    int d_steps; /* that have an exit of their own, of which SPIN allows only so many */
    bool in_d_step;
    bool overflowed; /* a long run of statements had to go without one */
} PromelaWriter;

const char *promela_expression(const PromelaWriter *writer, const Expr *expr);

/* Whatever makes no choice, jumps nowhere else and is small enough goes in a d_step. */
const char *promela_sequence(PromelaWriter *writer, Code code, int depth);
/* The same, as an option of an `if`. */
const char *promela_option(PromelaWriter *writer, const char *comment, const Expr *guard, Code code,
                           int depth);
bool promela_fits_d_step(Code code);

#endif
