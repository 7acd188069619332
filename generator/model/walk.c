#include "model/walk.h"

/* It is quicker to walk an expression of this size again than to look it up. */
enum { SMALL_EXPR = 32 };

void stmt_walk_expressions(const Stmt *stmt, ExprVisitor *visit, void *context) {
    if (stmt->index)
        visit(stmt->index, context);
    if (!stmt->value)
        return;
    visit(stmt->value, context);
    for (int64_t option = 0; stmt->options && option < stmt->value->low; option++)
        visit(stmt->options[option], context);
}

void expr_walk_new_reads(Expr *expr, PointerMap *seen, ExprVisitor *visit, void *context) {
    if (!expr || (expr->size > SMALL_EXPR && (*pointer_map_slot(seen, expr))++))
        return;
    if (expr->kind == EXPR_VARIABLE)
        visit(expr, context);
    expr_walk_new_reads(expr->a, seen, visit, context);
    expr_walk_new_reads(expr->b, seen, visit, context);
    expr_walk_new_reads(expr->c, seen, visit, context);
}

void model_walk_conditions(const Model *model, ExprVisitor *visit, void *context) {
    visit(model->stable, context);
    visit(model->quiet, context);
    visit(model->finished, context);
    visit(model->deadline, context);
    EACH (move, model->moves)
        visit(move.guard, context);
    EACH (claim, model->claims) {
        visit(claim.condition, context);
        if (claim.response)
            visit(claim.response, context);
    }
}

void model_walk_entries(const Model *model, StmtVisitor *visit, void *context) {
    code_walk(model->start, visit, context);
    code_walk(model->microstep, visit, context);
    EACH (move, model->moves)
        code_walk(move.body, visit, context);
}

void model_walk_statements(const Model *model, StmtVisitor *visit, void *context) {
    model_walk_entries(model, visit, context);
    EACH (procedure, model->procedures)
        code_walk(procedure->body, visit, context);
}

static void call_mark(Stmt *stmt, void *context) {
    bool *called = context;
    if (stmt->kind == STMT_CALL)
        called[stmt->procedure->number] = true;
}

void code_mark_calls(Code code, bool *called) {
    code_walk(code, call_mark, called);
}

void model_close_calls(const Model *model, bool *called) {
    for (int number = model->procedures.count - 1; number >= 0; number--)
        if (called[number])
            code_mark_calls(model->procedures.items[number]->body, called);
}
