/* Formulas of linear temporal logic, as trees. */
#ifndef READ_FORMULA_H
#define READ_FORMULA_H

#include "read/line.h"
#include "script/script.h"

typedef enum {
    FORMULA_TRUE,
    FORMULA_FALSE,
    FORMULA_ATOM,
    FORMULA_NOT, /* these four have the operand a */
    FORMULA_NEXT,
    FORMULA_ALWAYS,
    FORMULA_EVENTUALLY,
    FORMULA_AND, /* and the rest have a and b */
    FORMULA_OR,
    FORMULA_IMPLIES,
    FORMULA_IFF,
    FORMULA_UNTIL,
    FORMULA_WEAK_UNTIL,
    FORMULA_RELEASE
} FormulaKind;

typedef struct Formula Formula;
struct Formula {
    FormulaKind kind;
    const Formula *a, *b;
    Node *condition; /* of an atom, as the user wrote it */
    int atom;        /* its number, in a formula of the model */
};

const Formula *formula_new(FormulaKind kind, const Formula *a, const Formula *b);
const Formula *formula_atom(Node *condition);

/* Takes the rest of the line, or fails at the mistake. */
const Formula *formula_take(Line *line);

/* The conditions of its atoms, from left to right. */
Nodes formula_conditions(const Formula *formula);

#endif
