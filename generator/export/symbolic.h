/* Runs a sliced model's code on expressions in place of values, so that what each variable holds
 * afterwards is a function of the state before. With constants it is simply an interpreter. */
#ifndef EXPORT_SYMBOLIC_H
#define EXPORT_SYMBOLIC_H

#include "model/model.h"

/* A cell is a scalar, or one element of an array. */
typedef struct {
    int cell;
    Expr *value;
} Change;

typedef LIST(Change) Changes;

/* Among those that end a path, only the first whose condition holds is meant. */
typedef struct {
    Expr *when;
    int fault; /* NONE: a loop outlasted its unrolling */
} Mishap;

typedef struct Symbolic Symbolic;
struct Symbolic {
    const Model *model;
    int *first_cell; /* of each variable, and then the count of cells */
    Variable **owners;
    Expr **cells;
    Changes trail; /* what each cell held before */
    LIST(Mishap) mishaps;

    /* A free value in 0..count-1 or beyond. With none, the run gives up at a choice. */
    Expr *(*choose)(void *context, const Stmt *choice);
    void *context;
    int64_t fuel; /* statements; the run gives up when it is spent */
    bool gave_up;

    Expr *path; /* holds where the code in hand runs, given that the innermost junction began */
    struct Junction *junction;
    int *stamps, stamp;
};

/* Each cell holds its Variable.initial, or its entry in a table. */
Symbolic *symbolic_new(const Model *model);
/* A read of the scalar or element itself. */
Expr *cell_as_read(const Symbolic *run, int cell);
void symbolic_set(Symbolic *run, int cell, Expr *value);
/* Goes back to when the trail had this length, and forgets the mishaps. */
void symbolic_rewind(Symbolic *run, int length);
/* The cells that were set since then, once each and in order, with what they now hold. */
Changes symbolic_changes(Symbolic *run, int length);

Expr *symbolic_value(Symbolic *run, Expr *expr);
void symbolic_run(Symbolic *run, Code code);

#endif
