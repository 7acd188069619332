/* A model as a transition relation: what each cell holds next, as an expression over the cells and
 * some free inputs. One transition is a move, the start, a microstep, or the observer's
 * *sight* of a step that is over. */
#ifndef EXPORT_RELATION_H
#define EXPORT_RELATION_H

#include "export/task.h"

/* One kind of transition. */
typedef struct {
    Variable *taken; /* says that it is the one taken; the back end defines it */
    Changes changes;
    Expr *fires; /* what Slice.fired holds after it */
    LIST(GuardedFault) faults;
} Branch;

typedef struct {
    LIST(Branch) branches;       /* the model's moves in order, and then those below that exist */
    int start, microstep, sight; /* places in `branches`, or NONE */
    VariableList inputs;         /* the free values of choices */
    Numbers cells; /* those of the state; ones that change together are close, which suits BDDs */
    Expr **reads;  /* for each cell, what it holds now */
} Relation;

/* With `with_acted`, Slice.acted is part of the state, and says that the last transition set it. */
Relation relation_make(const Task *task, bool with_acted);

#endif
