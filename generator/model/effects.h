/* Read and write sets. They leave out constant tables and scratch variables. */
#ifndef MODEL_EFFECTS_H
#define MODEL_EFFECTS_H

#include "model/model.h"

typedef struct {
    Variable *variable;
    int element; /* NONE for a scalar, and for an index that is not constant */
} Access;

typedef LIST(Access) Accesses;

/* A set gives up when it grows large, which keeps the work linear in the size of the model. */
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

/* Exact, and it may hold repeats. */
Accesses expr_reads(Expr *expr);
/* False if the statement itself writes nothing. */
bool stmt_writes(const Stmt *stmt, Access *written);
/* The size of the statement and of its own expressions. */
int stmt_weight(const Stmt *stmt);

/* One for each procedure, by its number. */
Effects *procedures_effects(const Model *model);
Effects code_effects(const Model *model, const Effects *procedures, Code code);

#endif
