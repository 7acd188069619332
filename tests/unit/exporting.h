/* What the suites of the exports share. They test each stage on models built by hand, and
 * tests/drivers/compare_exports.py runs the real targets on the text. */
#ifndef TESTS_EXPORTING_H
#define TESTS_EXPORTING_H

#include "suite.h"

#include "export/task.h"
#include "model/passes.h"
#include "model/walk.h"
#include "models.h"

static inline Location line(int number) {
    static const Source source = {"chart.scxml", NULL};
    return (Location){&source, number, 1};
}

/* One machine, in a state that is always active and has a way out. */
static inline Model *machine_make(void) {
    Model *model = model_blank("export");
    Variable *active = model_add_variable(model, "active", ROLE_CONTROL, 0, 0);
    model->at = line(1);
    PUSH(model->machines, (Machine){"machine"});
    PUSH(model->states, (ModelState){.id = "only", .parent = NONE, .active = active});
    PUSH(model->transitions, (ModelTransition){.target = "only"});
    return model;
}

/* Data that a claim reads, so that slicing keeps it. */
static inline Variable *observed_add(Model *model, const char *name, int64_t high) {
    Variable *variable = data_add(model, name, high);
    claim_add(model, LURCH_CLAIM_REACHABLE, equals(variable, high));
    return variable;
}

/* A `progress` or `leads-to` over stable states, which needs no automaton. */
static inline void obligation_claim(Model *model, LurchClaimKind kind, Expr *condition) {
    bool waits = kind == LURCH_CLAIM_PROGRESS;
    claim_add(model, kind, condition);
    PUSH(model->obligations,
         (Obligation){.claim = model->claims.count - 1,
                      .fault = fault_add(model, waits ? LURCH_NO_PROGRESS : LURCH_LEADS_TO),
                      .may_wait = waits});
}

static inline void transition_add(Model *model, Expr *guard, Code body) {
    move_add(model, LURCH_MOVE_TRANSITION, guard, body);
}

static inline void ignore_add(Model *model, const char *rule, int state) {
    Ignore ignore = {.rule = rule};
    PUSH(ignore.states, state);
    PUSH(model->ignores, ignore);
}

static inline Stmt *choice_add(Model *model, Code *code, Variable *variable, int count) {
    PUSH(model->choices, (Choice){.name = "choice", .text = "choice"});
    return code_choose(code, variable, model->choices.count - 1, expr_integer(count));
}

static inline Task *task_of(Model *model) {
    model_observe(model);
    return task_make(model, "Target", NULL);
}

typedef struct {
    const Variable *variable;
    int64_t value;
} Given;

static inline Expr *given_read(Expr *read, Expr *index, void *context) {
    for (const Given *given = context; given->variable; given++)
        if (given->variable == read->variable)
            return expr_integer(given->value);
    return expr_element(read->variable, index);
}

/* INT64_MIN if the expression reads a variable that is not given. */
static inline int64_t value_given(Expr *expr, Given *given) {
    const Expr *value = expr_substitute(expr, given_read, given);
    return value->kind == EXPR_INTEGER ? value->low : INT64_MIN;
}

#define VALUE(expr, ...) value_given(expr, (Given[]){__VA_ARGS__, {0}})

/* Such as "0110": the condition's value for each value of the scalar. */
static inline const char *by_value(Expr *condition, const Variable *scalar) {
    Text text = {0};
    for (int value = 0; value <= scalar->high; value++)
        text_print(&text, "%d", (int)VALUE(condition, {scalar, value}));
    return text.bytes;
}

static inline Expr *held(const Symbolic *run, const Variable *variable, int element) {
    return run->cells[run->first_cell[variable->number] + element];
}

/* A run in which the scalar may hold anything. */
static inline Symbolic *run_with_free(const Model *model, Variable *free) {
    Symbolic *run = symbolic_new(model);
    run->fuel = 10000;
    symbolic_set(run, run->first_cell[free->number], expr_variable(free));
    return run;
}

static inline Symbolic *run_with(const Model *model, Code code, const Variable *scalar,
                                 int64_t value) {
    Symbolic *run = symbolic_new(model);
    run->fuel = 1000000;
    symbolic_set(run, run->first_cell[scalar->number], expr_integer(value));
    symbolic_run(run, code);
    CU_ASSERT_FALSE(run->gave_up);
    return run;
}

static inline bool run_meets(const Symbolic *run, LurchRule rule) {
    EACH (reached, run->faults)
        if (reached.fault != NONE && run->model->faults.items[reached.fault].rule == rule)
            return true;
    return false;
}

#endif
