#include "model/walk.h"

/* Up to these sizes, handling a shared expression again is quicker than looking it up. */
enum { SMALL_TO_WALK = 32, SMALL_TO_REWRITE = 64 };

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
    if (!expr || (expr->size > SMALL_TO_WALK && (*pointer_map_slot(seen, expr))++))
        return;
    if (expr->kind == EXPR_VARIABLE)
        visit(expr, context);
    expr_walk_new_reads(expr->a, seen, visit, context);
    expr_walk_new_reads(expr->b, seen, visit, context);
    expr_walk_new_reads(expr->c, seen, visit, context);
}

typedef struct {
    Substitution *replace;
    void *context;
    PointerMap done; /* from a large expression to its place in `results`, plus 1 */
    Exprs results;
} Rewriter;

static Expr *rewrite(Rewriter *rewriter, Expr *expr);

/* An expression like `original`, with these operands. */
static Expr *node_make(const Expr *original, Expr *a, Expr *b, Expr *c) {
    switch (original->kind) {
    case EXPR_NOT: return expr_not(a);
    case EXPR_AND: return expr_and(a, b);
    case EXPR_OR: return expr_or(a, b);
    case EXPR_SELECT: return expr_merge(a, b, c);
    case ANY_COMPARISON:
    case ANY_ARITHMETIC:
    case ANY_BIT_OPERATION: {
        /* A divisor can become 0 only where it is never evaluated, so any result will do. */
        bool divides = original->kind == EXPR_DIVIDE || original->kind == EXPR_REMAINDER;
        return divides && expr_always(b, 0) ? b : expr_binary(original->kind, a, b);
    }
    case EXPR_TO_REAL: return expr_to_real(a);
    case EXPR_TO_INTEGER: return expr_within(a, original->low, original->high);
    case EXPR_MATH: return expr_math(original->function, a, b);
    case EXPR_HOST: return expr_host((int)original->low, a, b);
    case EXPR_INTEGER:
    case EXPR_REAL:
    case EXPR_VARIABLE: break;
    }
    UNEXPECTED_KIND();
}

/* An operand that would not be evaluated is not rewritten, as its ranges may not hold. */
static Expr *node_rewrite(Rewriter *rewriter, Expr *expr) {
    Expr *a = rewrite(rewriter, expr->a);
    if (expr->kind == EXPR_VARIABLE)
        return rewriter->replace(expr, a, rewriter->context);
    if ((expr->kind == EXPR_AND && expr_always(a, 0)) ||
        (expr->kind == EXPR_OR && expr_always(a, 1)))
        return a;
    if (expr->kind == EXPR_SELECT && expr_is_constant(a))
        return rewrite(rewriter, a->low ? expr->b : expr->c);
    Expr *b = rewrite(rewriter, expr->b), *c = rewrite(rewriter, expr->c);
    return a == expr->a && b == expr->b && c == expr->c ? expr : node_make(expr, a, b, c);
}

static Expr *rewrite(Rewriter *rewriter, Expr *expr) {
    if (!expr || expr_is_constant(expr))
        return expr;
    bool large = expr->size > SMALL_TO_REWRITE;
    int place = large ? pointer_map_get(&rewriter->done, expr) : 0;
    if (place && rewriter->results.items)
        return rewriter->results.items[place - 1];
    Expr *result = node_rewrite(rewriter, expr);
    result = expr->real ? expr_to_real(result) : expr_within(result, expr->low, expr->high);
    if (large) {
        PUSH(rewriter->results, result);
        *pointer_map_slot(&rewriter->done, expr) = rewriter->results.count;
    }
    return result;
}

Expr *expr_substitute(Expr *expr, Substitution *replace, void *context) {
    return rewrite(&(Rewriter){.replace = replace, .context = context}, expr);
}

void model_walk_conditions(const Model *model, ExprVisitor *visit, void *context) {
    visit(model->stable, context);
    visit(model->admits, context);
    visit(model->finished, context);
    visit(model->deadline, context);
    EACH (move, model->moves)
        visit(move.guard, context);
    EACH (claim, model->claims) {
        visit(claim.condition, context);
        if (claim.response)
            visit(claim.response, context);
    }
    EACH (obligation, model->obligations)
        EACH (atom, obligation.atoms)
            visit(atom, context);
    EACH (promise, model->promises)
        visit(promise.pending, context);
    visit(model->timer_runs, context);
}

void model_walk_entries(const Model *model, EntryPoints which, StmtVisitor *visit, void *context) {
    if (which != ENTRY_POINTS_AFTER_START)
        code_walk(model->start, visit, context);
    code_walk(model->microstep, visit, context);
    EACH (move, model->moves)
        if (which == ENTRY_POINTS_ALL || !move.replay_only)
            code_walk(move.body, visit, context);
}

void model_walk_statements(const Model *model, StmtVisitor *visit, void *context) {
    model_walk_entries(model, ENTRY_POINTS_ALL, visit, context);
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

/* Callers come after what they call, so one pass from the end is enough. */
void model_close_calls(const Model *model, bool *called) {
    for (int number = model->procedures.count - 1; number >= 0; number--)
        if (called[number])
            code_mark_calls(model->procedures.items[number]->body, called);
}

bool *model_called(const Model *model, EntryPoints which) {
    bool *called = NEW_ARRAY(bool, model->procedures.count);
    model_walk_entries(model, which, call_mark, called);
    model_close_calls(model, called);
    return called;
}
