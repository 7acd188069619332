/* Fairness owes nothing for a move that may do nothing. The runtime finds out by trying each of its
 * outcomes, but a target needs a condition on the state. So the move is run symbolically, with a
 * free variable for each choice, and those variables are then eliminated one at a time. */
#include "export/idle.h"

#include "export/symbolic.h"
#include "model/layout.h"
#include "model/walk.h"

enum { FUEL = 2000000, MOST_WORK = 20000000 };

typedef struct {
    VariableList choices;
    int64_t work; /* nodes that elimination has visited */
} Analysis;

typedef struct {
    const Variable *variable;
    int64_t value;
} Binding;

static _Noreturn void refuse(const Model *model, const Move *move) {
    fail_at(move->at.line ? move->at : model->at,
            "an export cannot tell when this condition holds, which fairness depends on; "
            "it is too large to write as one expression");
}

static Expr *choice_free(void *context, const Stmt *choice) {
    Analysis *analysis = context;
    Variable *free = NEW(Variable);
    *free = (Variable){.role = ROLE_SCRATCH, .high = choice->value->high - 1};
    PUSH(analysis->choices, free);
    return expr_variable(free);
}

static Expr *read_bind(Expr *read, Expr *index, void *context) {
    const Binding *binding = context;
    if (read->variable == binding->variable)
        return expr_integer(binding->value);
    return index == read->a ? read : expr_element(read->variable, index);
}

static Expr *bound(Analysis *analysis, Expr *expr, const Variable *choice, int64_t value) {
    analysis->work += expr->size;
    return expr_substitute(expr, read_bind, &(Binding){choice, value});
}

static bool reads(Analysis *analysis, Expr *expr, const Variable *choice) {
    return bound(analysis, expr, choice, 0) != expr;
}

/* The condition for some value of the choice if `join` is EXPR_OR, and for each if it is EXPR_AND.
 * Only the smallest part that reads the choice is copied for each value, so that the conditions of
 * separate machines add up and do not multiply. */
static Expr *eliminate(Analysis *analysis, Expr *condition, const Variable *choice, ExprKind join) {
    Expr *a = condition->a, *b = condition->b;
    if (analysis->work > MOST_WORK || !reads(analysis, condition, choice))
        return condition;
    if (condition->kind == EXPR_NOT)
        return expr_not(eliminate(analysis, a, choice, join == EXPR_OR ? EXPR_AND : EXPR_OR));
    bool is_logic = condition->kind == EXPR_AND || condition->kind == EXPR_OR;
    if (is_logic &&
        (condition->kind == join || !reads(analysis, a, choice) || !reads(analysis, b, choice))) {
        Expr *sides[] = {eliminate(analysis, a, choice, join),
                         eliminate(analysis, b, choice, join)};
        return expr_join(condition->kind, sides, COUNT_OF(sides));
    }
    Exprs cases = {0};
    for (int64_t value = 0; value <= choice->high && analysis->work <= MOST_WORK; value++)
        PUSH(cases, bound(analysis, condition, choice, value));
    return expr_join(join, cases.items, cases.count);
}

/* Reads the outcome off a run that has just ended. */
static Expr *did_something(Symbolic *run) {
    Exprs signs = {0};
    EACH (reached, run->faults)
        if (reached.fault == NONE ||
            lurch_rule_ends_path(run->model->faults.items[reached.fault].rule))
            PUSH(signs, reached.when);
    Changes changes = symbolic_changes(run, 0);
    EACH (change, changes)
        if (run->owners[change.cell]->role == ROLE_DATA)
            PUSH(signs, expr_binary(EXPR_NOT_EQUAL, change.value, cell_as_read(run, change.cell)));
    return expr_any(signs);
}

Expr *move_may_do_nothing(const Model *model, const Move *move, const Variable *fired) {
    if (!move->may_idle)
        return expr_integer(0);
    Analysis analysis = {0};
    Symbolic *run = symbolic_new(model);
    for (int cell = 0; cell < run->first_cell[model->variables.count]; cell++)
        if (variable_is_stable(run->owners[cell]))
            run->cells[cell] = cell_as_read(run, cell);
    run->choose = choice_free;
    run->context = &analysis;
    run->barred = fired;
    run->fuel = FUEL;
    symbolic_run(run, move->body);
    run->context = NULL;
    Expr *idles = expr_not(did_something(run));
    for (int at = analysis.choices.count - 1; at >= 0; at--)
        idles = eliminate(&analysis, idles, analysis.choices.items[at], EXPR_OR);
    if (run->gave_up || analysis.work > MOST_WORK)
        refuse(model, move);
    return idles;
}
