/* Ways to visit and rewrite the parts of a model, for the passes and the back ends. */
#ifndef MODEL_WALK_H
#define MODEL_WALK_H

#include "base/pointer_map.h"
#include "model/model.h"

typedef void ExprVisitor(Expr *expr, void *context);
typedef void StmtVisitor(Stmt *stmt, void *context);

/* The statement's own expressions, without those of the statements inside it. */
void stmt_walk_expressions(const Stmt *stmt, ExprVisitor *visit, void *context);
/* Each EXPR_VARIABLE. `seen` remembers the large subexpressions that were walked already, which are
 * then skipped, so that sharing never makes the walk exponential. */
void expr_walk_new_reads(Expr *expr, PointerMap *seen, ExprVisitor *visit, void *context);

/* What is to stand for `read`. `index` is its index after substitution, or NULL for a scalar. */
typedef Expr *Substitution(Expr *read, Expr *index, void *context);
/* A copy of the expression, which may be NULL, with each EXPR_VARIABLE replaced and the constants
 * folded again. A part that does not change is shared with the original. */
Expr *expr_substitute(Expr *expr, Substitution *replace, void *context);

/* The entry points of a model are its start, its microstep and the bodies of its moves. */
typedef enum {
    ENTRY_POINTS_ALL,
    ENTRY_POINTS_SEARCHED,   /* without the moves that only replays take */
    ENTRY_POINTS_AFTER_START /* without those, and without the start */
} EntryPoints;

/* The expressions that stand in no statement: guards, claims, `stable` and so on. */
void model_walk_conditions(const Model *model, ExprVisitor *visit, void *context);
/* The statements of the entry points, without following calls. */
void model_walk_entries(const Model *model, EntryPoints which, StmtVisitor *visit, void *context);
/* The statements of all entry points and all procedures. */
void model_walk_statements(const Model *model, StmtVisitor *visit, void *context);

/* For each procedure, whether those entry points may call it, directly or not. */
bool *model_called(const Model *model, EntryPoints which);
/* Sets `called[n]` for each procedure that the code calls directly. */
void code_mark_calls(Code code, bool *called);
/* Extends `called` to the procedures that those in it call in turn. */
void model_close_calls(const Model *model, bool *called);

#endif
