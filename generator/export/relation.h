/* A model as a transition relation: what each cell holds next, as an expression over the cells and
 * some free inputs. One transition is a move, the start, or a microstep. */
#ifndef EXPORT_RELATION_H
#define EXPORT_RELATION_H

#include "export/subject.h"

typedef struct {
    Variable *taken; /* a condition that the back end defines; no two hold at once */
    Changes changes;
    Expr *fires; /* Flags.fired */
    LIST(Mishap) mishaps;
} Branch;

typedef struct {
    LIST(Branch) branches; /* the model's moves in order, and then the two below if they exist */
    int start, microstep;  /* places in `branches`, or NONE */
    LIST(Variable *) inputs;
    Numbers cells; /* those that change and are kept, in an order that keeps related ones close */
    Expr **reads;  /* for each cell, what it holds now */
} Relation;

/* Flags.acted is kept if `with_acted`, and then says that the last transition set it. */
Relation relation_make(const Subject *subject, bool with_acted);

#endif
