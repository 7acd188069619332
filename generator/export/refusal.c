#include "export/refusal.h"

#include "model/walk.h"

static void widest_note(Expr *read, void *context) {
    const Variable **widest = context, *variable = read->variable;
    if (variable->role != ROLE_DATA || (*widest && (*widest)->real))
        return;
    if (!*widest || variable->real ||
        variable->high - variable->low > (*widest)->high - (*widest)->low)
        *widest = variable;
}

void range_refuse(Target target, Expr *expr, Location at, const char *trouble) {
    const Variable *widest = NULL;
    expr_walk_new_reads(expr, &(PointerMap){0}, widest_note, &widest);
    at = at.line ? at : widest && widest->at.line ? widest->at : target.model->at;
    if (!widest || (!widest->real && widest->high - widest->low <= UINT8_MAX))
        fail_at(at, "%s cannot express %s; a narrower `range` for the data behind it may mend this",
                target.language, trouble);
    fail_at(at,
            "%s cannot express %s; if '%s' keeps to whole numbers in a small range, add: range %s "
            "LO..HI",
            target.language, trouble, widest->name, widest->name);
}

typedef struct {
    Target target;
    Location at;
    PointerMap seen;
} Inspection;

static void expr_require_whole(Expr *expr, void *context) {
    Inspection *inspection = context;
    if (!expr || (expr->a && (*pointer_map_slot(&inspection->seen, expr))++))
        return;
    if (expr->real)
        range_refuse(inspection->target, expr, inspection->at,
                     "a number that may be a fraction, NaN or very large");
    expr_require_whole(expr->a, context);
    expr_require_whole(expr->b, context);
    expr_require_whole(expr->c, context);
}

static void stmt_require_whole(Stmt *stmt, void *context) {
    Inspection *inspection = context;
    inspection->at = stmt->at.line ? stmt->at : inspection->at;
    stmt_walk_expressions(stmt, expr_require_whole, context);
}

void fractions_refuse(Target target) {
    const Model *model = target.model;
    Inspection inspection = {.target = target};
    EACH (variable, model->variables)
        if (variable->real && variable->role == ROLE_DATA)
            expr_require_whole(expr_variable(variable), &inspection);
    EACH (procedure, model->procedures) {
        inspection.at = procedure->at;
        code_walk(procedure->body, stmt_require_whole, &inspection);
    }
    EACH (claim, model->claims) {
        inspection.at = claim.at;
        expr_require_whole(claim.condition, &inspection);
        expr_require_whole(claim.response, &inspection);
    }
    EACH (move, model->moves) {
        inspection.at = move.at;
        expr_require_whole(move.guard, &inspection);
        code_walk(move.body, stmt_require_whole, &inspection);
    }
    inspection.at = (Location){0};
    model_walk_entries(model, ENTRY_POINTS_ALL, stmt_require_whole, &inspection);
}
