#include "model/passes.h"

#include "model/walk.h"

typedef struct {
    bool *used;
    PointerMap seen;
} Uses;

static void procedures_prune(Model *model) {
    const bool *called = model_called(model, ENTRY_POINTS_ALL);
    int kept = 0;
    EACH (procedure, model->procedures)
        if (called[procedure_at]) {
            procedure->number = kept;
            model->procedures.items[kept++] = procedure;
        }
    model->procedures.count = kept;
}

static void variable_use(const Variable *variable, Uses *uses) {
    if (variable)
        uses->used[variable->number] = true;
}

static void read_use(Expr *read, void *uses) {
    variable_use(read->variable, uses);
}

static void expr_use(Expr *expr, void *context) {
    Uses *uses = context;
    expr_walk_new_reads(expr, &uses->seen, read_use, uses);
}

static void stmt_use(Stmt *stmt, void *uses) {
    variable_use(stmt->variable, uses);
    stmt_walk_expressions(stmt, expr_use, uses);
}

static void variables_prune(Model *model) {
    Uses uses = {.used = NEW_ARRAY(bool, model->variables.count)};
    model_walk_conditions(model, expr_use, &uses);
    model_walk_statements(model, stmt_use, &uses);
    EACH (state, model->states)
        variable_use(state.active, &uses);
    EACH (watch, model->watches) {
        variable_use(watch.tag, &uses);
        variable_use(watch.number, &uses);
    }
    int kept = 0;
    EACH (variable, model->variables)
        if (uses.used[variable_at]) {
            variable->number = kept;
            model->variables.items[kept++] = variable;
        }
    model->variables.count = kept;
}

void model_prune(Model *model) {
    procedures_prune(model);
    variables_prune(model);
}
