/* Symbolic execution: runs a model's code on expressions in place of values, so that what each
 * variable holds afterwards is a function of the state before. With constants it is simply an
 * interpreter. The model has no real numbers. */
#ifndef EXPORT_SYMBOLIC_H
#define EXPORT_SYMBOLIC_H

#include "model/model.h"

/* A cell is a scalar, or one element of an array. */
typedef struct {
    int cell;
    Expr *value;
} Change;

typedef LIST(Change) Changes;

/* A fault, and the condition under which the run reaches it. The conditions may overlap, and then
 * nothing happens after the first fault that ends the path. */
typedef struct {
    Expr *when;
    int fault; /* NONE: a loop outlasted its unrolling, or the path came to Symbolic.barred */
} GuardedFault;

typedef struct Symbolic Symbolic;
struct Symbolic {
    const Model *model;
    int *first_cell;   /* of each variable, and then the count of cells */
    Variable **owners; /* of each cell */
    Expr **cells;      /* what each holds */
    Changes trail;     /* an undo log: each write, with what the cell held before it */
    LIST(GuardedFault) faults;

    /* Gives a free value for a choice, which ranges over at least its values from 0. If this is
     * NULL, the run gives up at a choice. */
    Expr *(*choose)(void *context, const Stmt *choice);
    void *context;
    const Variable *barred; /* a path that would write it ends there; it may be NULL */
    int64_t fuel;           /* how much more work the run may do before it gives up */
    bool gave_up;

    Expr *path;         /* the path condition, from the start of the enclosing statement */
    struct Join *join;  /* the end of that statement */
    int *stamps, stamp; /* for marking cells, without clearing the marks each time */
};

/* Each cell holds its Variable.initial, or its entry in a table. */
Symbolic *symbolic_new(const Model *model);
/* A read of the scalar or element itself. */
Expr *cell_as_read(const Symbolic *run, int cell);
void symbolic_set(Symbolic *run, int cell, Expr *value);
/* Goes back to when the trail had this length, and forgets the faults. */
void symbolic_rewind(Symbolic *run, int length);
/* The cells that were set since then, once each and in order, with what they now hold. */
Changes symbolic_changes(Symbolic *run, int length);

Expr *symbolic_value(Symbolic *run, Expr *expr);
void symbolic_run(Symbolic *run, Code code);

#endif
