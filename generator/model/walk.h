/* Ways to visit the parts of a model, for the passes and the back ends. */
#ifndef MODEL_WALK_H
#define MODEL_WALK_H

#include "base/pointer_map.h"
#include "model/model.h"

typedef void ExprVisitor(Expr *expr, void *context);
typedef void StmtVisitor(Stmt *stmt, void *context);

/* The statement's own expressions, without those of the statements inside it. */
void stmt_walk_expressions(const Stmt *stmt, ExprVisitor *visit, void *context);
/* Each EXPR_VARIABLE. A large part that is in `seen` is skipped, and is otherwise added to it, so
 * that sharing never makes the walk exponential. */
void expr_walk_new_reads(Expr *expr, PointerMap *seen, ExprVisitor *visit, void *context);

/* The expressions that stand in no statement: guards, claims, `stable` and so on. */
void model_walk_conditions(const Model *model, ExprVisitor *visit, void *context);
/* The statements of the start, the microstep and the moves, without following calls. */
void model_walk_entries(const Model *model, StmtVisitor *visit, void *context);
/* Those, and the statements of each procedure. */
void model_walk_statements(const Model *model, StmtVisitor *visit, void *context);

/* Sets `called[n]` for each procedure that the code calls directly. */
void code_mark_calls(Code code, bool *called);
/* Extends `called` to the procedures that those in it call in turn. */
void model_close_calls(const Model *model, bool *called);

#endif
