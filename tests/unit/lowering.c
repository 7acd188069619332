/* A plain interpreter of the model, so that a test of the lowering needs no C compiler. */
#include "lowering.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_MICROSTEPS = 1000 };

struct Run {
    const Model *model;
    double **values; /* by Variable.number, and then by element */
    Names log;
    Names choices;
    int choices_used;
    const Stmt *leaving; /* the block or loop that is being left */
    bool ended;          /* by a fault */
};

const Settings *settings_of(const char *settings) {
    Settings *read = NEW(Settings);
    settings_read_file(read, scratch_file("lowering/chart.lurch", settings));
    return read;
}

Model *body_model(const char *body, const char *settings) {
    Chart *chart = body_chart(body);
    return lower((Charts){&chart, 1, 1}, settings_of(settings), NULL);
}

const char *variable_range(const Model *model, const char *name) {
    EACH (variable, model->variables)
        if (string_equal(variable->name, name))
            return variable->real ? "real"
                                  : string_format("%lld..%lld", (long long)variable->low,
                                                  (long long)variable->high);
    return "none";
}

static double *element_find(const Run *run, const Variable *variable, const Expr *index) {
    int at = index ? (int)run_evaluate(run, index) : 0;
    REQUIRE(at >= 0 && at < variable_elements(variable));
    return &run->values[variable->number][at];
}

static double math_apply(const char *function, double a) {
    REQUIRE(string_among(function, "fabs floor trunc"));
    return string_equal(function, "fabs")    ? fabs(a)
           : string_equal(function, "floor") ? floor(a)
                                             : trunc(a);
}

double run_evaluate(const Run *run, const Expr *expr) {
#define A run_evaluate(run, expr->a)
#define B run_evaluate(run, expr->b)
    switch (expr->kind) {
    case EXPR_INTEGER: return (double)expr->low;
    case EXPR_REAL: return expr->number;
    case EXPR_VARIABLE: return *element_find(run, expr->variable, expr->a);
    case EXPR_NOT: return A == 0;
    case EXPR_AND: return A != 0 && B != 0;
    case EXPR_OR: return A != 0 || B != 0;
    case EXPR_SELECT: return A != 0 ? B : run_evaluate(run, expr->c);
    case EXPR_EQUAL: return A == B;
    case EXPR_NOT_EQUAL: return A != B;
    case EXPR_LESS: return A < B;
    case EXPR_LESS_EQUAL: return A <= B;
    case EXPR_ADD: return A + B;
    case EXPR_SUBTRACT: return A - B;
    case EXPR_MULTIPLY: return A * B;
    case EXPR_DIVIDE: return expr->real ? A / B : trunc(A / B);
    case EXPR_REMAINDER: return fmod(A, B);
    case EXPR_BIT_AND: return (double)((int64_t)A & (int64_t)B);
    case EXPR_BIT_OR: return (double)((int64_t)A | (int64_t)B);
    case EXPR_BIT_XOR: return (double)((int64_t)A ^ (int64_t)B);
    case EXPR_SHIFT_LEFT: return ldexp(A, (int)B);
    case EXPR_SHIFT_RIGHT: return floor(ldexp(A, -(int)B));
    case EXPR_MATH: return math_apply(expr->function, A);
    case EXPR_HOST: UNEXPECTED_KIND();
    case EXPR_TO_REAL:
    case EXPR_TO_INTEGER: break;
    }
    return A;
#undef A
#undef B
}

static void code_run(Run *run, Code code);

static void assign_run(Run *run, const Stmt *stmt) {
    const Variable *variable = stmt->variable;
    double value = run_evaluate(run, stmt->value);
    CU_ASSERT(variable->real ||
              (value >= (double)variable->low && value <= (double)variable->high));
    *element_find(run, variable, stmt->index) = value;
}

static void switch_run(Run *run, const Stmt *stmt) {
    int64_t value = (int64_t)run_evaluate(run, stmt->value);
    const Case *taken = stmt->cases;
    while (taken && taken->value != value)
        taken = taken->next;
    code_run(run, taken ? taken->body : stmt->otherwise);
}

/* The test's number counts among the options that hold, and is needed only if several do. */
static void choose_run(Run *run, const Stmt *stmt) {
    int count = (int)run_evaluate(run, stmt->value), chosen = 0;
    Numbers open = {0};
    for (int option = 0; option < count; option++)
        if (!stmt->options || run_evaluate(run, stmt->options[option]) != 0)
            PUSH(open, option);
    if (open.count > 1) {
        PUSH(run->log, string_format("chose %s", run->model->choices.items[stmt->number].name));
        if (run->choices_used < run->choices.count)
            chosen = (int)strtol(run->choices.items[run->choices_used++], NULL, 10);
        CU_ASSERT(chosen < open.count);
    }
    *element_find(run, stmt->variable, NULL) = chosen < open.count ? open.items[chosen] : count;
}

static const char *mark_describe(const Run *run, const Stmt *stmt) {
    const Model *model = run->model;
    switch (stmt->mark) {
    case MARK_ENTERED: return string_format("entered %s", model->states.items[stmt->number].id);
    case MARK_FIRED:
        return string_format("fired %s",
                             model->states.items[model->transitions.items[stmt->number].source].id);
    case MARK_TOOK:
        return string_format("took %s",
                             model->events.items[(int)run_evaluate(run, stmt->value)].name);
    case MARK_HOST: return "host";
    case MARK_DROPPED: return "dropped";
    case MARK_SELF_SEND:
    case MARK_TOLD:
    case MARK_REACHED:
    case MARK_MOMENT:
    case MARK_VALUE:
    case MARK_SERVED:
    case MARK_COMPETED: break;
    }
    return NULL;
}

static void stmt_run(Run *run, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_ASSIGN: assign_run(run, stmt); break;
    case STMT_FILL:
        for (int i = 0; i < stmt->variable->length; i++)
            run->values[stmt->variable->number][i] = run_evaluate(run, stmt->value);
        break;
    case STMT_IF:
        code_run(run, run_evaluate(run, stmt->value) != 0 ? stmt->body : stmt->otherwise);
        break;
    case STMT_SWITCH: switch_run(run, stmt); break;
    case STMT_BLOCK: code_run(run, stmt->body); break;
    case STMT_LOOP:
        while (!run->leaving && !run->ended)
            code_run(run, stmt->body);
        break;
    case STMT_LEAVE: run->leaving = stmt->target; break;
    case STMT_CALL: code_run(run, stmt->procedure->body); break;
    case STMT_CHOOSE: choose_run(run, stmt); break;
    case STMT_HOST: UNEXPECTED_KIND();
    case STMT_FAULT: {
        Fault fault = run->model->faults.items[stmt->number];
        PUSH(run->log, string_format("fault: %s", fault.message));
        run->ended = lurch_rule_ends_path(fault.rule);
        break;
    }
    case STMT_MARK:
        if (mark_describe(run, stmt))
            PUSH(run->log, mark_describe(run, stmt));
        break;
    }
    if (run->leaving == stmt)
        run->leaving = NULL;
}

static void code_run(Run *run, Code code) {
    for (const Stmt *stmt = code.first; stmt && !run->leaving && !run->ended; stmt = stmt->next)
        stmt_run(run, stmt);
}

static void step_run(Run *run, Code first, const char *choices) {
    run->log = (Names){0};
    run->choices = string_words(choices);
    run->choices_used = 0;
    code_run(run, first);
    for (int i = 0; !run->ended && run_evaluate(run, run->model->stable) == 0; i++) {
        REQUIRE(i < MOST_MICROSTEPS);
        code_run(run, run->model->microstep);
    }
    CU_ASSERT_EQUAL(run->choices_used, run->choices.count);
}

Run *run_start(const Model *model) {
    Run *run = NEW(Run);
    *run = (Run){.model = model, .values = NEW_ARRAY(double *, model->variables.count)};
    EACH (variable, model->variables) {
        run->values[variable_at] = NEW_ARRAY(double, variable_elements(variable));
        for (int i = 0; i < variable_elements(variable); i++)
            run->values[variable_at][i] = variable->table  ? variable->table[i]
                                          : variable->real ? 0
                                                           : (double)variable->initial;
    }
    step_run(run, model->start, "");
    return run;
}

const char *run_step(Run *run, const char *line, const char *choices) {
    EACH (move, run->model->moves)
        if (string_equal(move.line, line)) {
            if (run_evaluate(run, move.guard) == 0)
                return "disabled";
            step_run(run, move.body, choices);
            return run_log(run);
        }
    return "no such move";
}

const char *run_log(const Run *run) {
    return names_join(run->log, ", ");
}

const char *run_data(const Run *run, const char *name) {
    EACH (watch, run->model->watches) {
        if (!string_equal(watch.name, name))
            continue;
        int tag = watch.tag ? (int)*element_find(run, watch.tag, NULL) : watch.fixed_tag;
        double number = watch.number ? *element_find(run, watch.number, NULL) : watch.fixed_number;
        if (tag == LURCH_TAG_BOOLEAN)
            return number != 0 ? "true" : "false";
        return tag == LURCH_TAG_NUMBER ? string_format("%.15g", number)
                                       : run->model->atoms.items[tag];
    }
    return "no such data";
}
