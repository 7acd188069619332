/* Read and write sets: which variables some code may use and change. An Access leaves out constant
 * tables and scratch variables, since neither carries anything from one move to the next. */
#ifndef MODEL_EFFECTS_H
#define MODEL_EFFECTS_H

#include "model/walk.h"

typedef struct {
    Variable *variable;
    int element; /* NONE for a scalar, and for an index that is not constant */
} Access;

typedef LIST(Access) Accesses;

/* A set that grows large becomes `everything`, which keeps the work linear in the size of the
 * model. */
typedef struct {
    Accesses members;
    bool everything;
} AccessSet;

/* What some code may do, with all that it calls. */
typedef struct {
    AccessSet reads, writes;
    bool ends_path; /* by a fault */
    int weight;     /* the size of its own statements and expressions */
    int cost;       /* a rough count of the statements that one run takes */
} Effects;

/* Every read, however many there are. The list may hold repeats. */
Accesses expr_reads(Expr *expr);
/* False if the statement itself writes nothing. */
bool stmt_writes(const Stmt *stmt, Access *written);
/* The size of the statement and of its own expressions. */
int stmt_weight(const Stmt *stmt);

/* One for each procedure, by its number. */
Effects *procedures_effects(const Model *model);
Effects code_effects(const Model *model, const Effects *procedures, Code code);
/* Whether the set may share a scalar or an element with the list. */
bool access_set_overlaps(const AccessSet *set, Accesses accesses);

/* These two are exact, and count scratch variables too. */

/* What the code's own statements write, without following calls: each variable once, in order. */
VariableList code_written(Code code);
/* For each variable, whether those entry points, or the procedures that they call, may write it. */
bool *model_written(const Model *model, EntryPoints which);

#endif
