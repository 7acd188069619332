/* Formulas in a target's own LTL, which it then translates by itself. */
#ifndef EXPORT_TEMPORAL_H
#define EXPORT_TEMPORAL_H

#include "model/model.h"

/* A target's LTL. */
typedef struct {
    const char *always, *eventually, *both, *either;
    const char *next;   /* NULL if it has none */
    int most_operators; /* the temporal ones that it translates in good time */
} Logic;

/* The condition in the target's language, in a form that needs no parentheses around it. */
typedef const char *ConditionSpeller(void *context, Expr *condition);

/* What a formula reads in the model. These change only at the end of a step. */
typedef struct {
    Exprs atoms; /* their values at the last moment */
    /* The atoms mean something. Once this is false it stays so, and each atom is then as false as
     * its negation. So a formula holds on such a run only if the moments before have decided it. */
    Expr *known;
    Expr *fresh; /* a new moment has just begun; only `next` needs this */
    ConditionSpeller *spell;
    void *context;
} Signals;

bool logic_can_say(const Logic *logic, const Formula *formula);
/* It needs no parentheses around it. */
const char *formula_text(const Logic *logic, const Signals *signals, const Formula *formula);

#endif
