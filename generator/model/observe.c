/* Builds a graph of what depends on what, and spreads "this matters" backwards through it. */
#include "model/observe.h"

#include "model/walk.h"

/* A variable, a procedure, or a statement that holds others. */
typedef struct Subject Subject;
struct Subject {
    bool matters;
    LIST(Subject *) causes; /* these matter if it does */
    LIST(Expr *) inputs;    /* and so do the variables that these read */
};

typedef struct Scope {
    const Stmt *stmt; /* NULL for a whole body */
    Subject *subject;
    const struct Scope *outer;
} Scope;

typedef struct {
    const Model *model;
    Subject *variables, *procedures;
    Subject certain; /* whatever matters in itself */
    LIST(Subject *) pending;
    PointerMap seen;
    bool reads_unobserved; /* of the subjects reached since it was cleared */
} Flow;

static void input_add(Expr *expr, void *context) {
    Subject *subject = context;
    if (!expr_is_constant(expr))
        PUSH(subject->inputs, expr);
}

/* `subject` depends on the statement's operands, and on whether it runs. */
static void subject_depend(Subject *subject, const Stmt *stmt, const Scope *scope) {
    PUSH(subject->causes, scope->subject);
    stmt_walk_expressions(stmt, input_add, subject);
}

static Subject *target_find(const Stmt *leave, const Scope *scope) {
    while (scope && scope->stmt != leave->target)
        scope = scope->outer;
    REQUIRE(scope);
    return scope->subject;
}

/* What the statement changes, or NULL for nothing that could matter. */
static Subject *stmt_subject(Flow *flow, const Stmt *stmt, const Scope *scope) {
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_FILL: return &flow->variables[stmt->variable->number];
    case STMT_CALL: return &flow->procedures[stmt->procedure->number];
    case STMT_LEAVE: return target_find(stmt, scope);
    case STMT_CHOOSE:
    case STMT_MARK: return &flow->certain;
    case STMT_FAULT:
        return flow->model->faults.items[stmt->number].rule == LURCH_CUT ? NULL : &flow->certain;
    default: return NEW(Subject);
    }
}

static void code_connect(Flow *flow, Code code, const Scope *scope) {
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        Scope inner = {stmt, stmt_subject(flow, stmt, scope), scope};
        if (!inner.subject)
            continue;
        subject_depend(inner.subject, stmt, scope);
        code_connect(flow, stmt->body, &inner);
        for (const Case *each = stmt->cases; each; each = each->next)
            code_connect(flow, each->body, &inner);
        code_connect(flow, stmt->otherwise, &inner);
    }
}

static void model_connect(Flow *flow, const Model *model) {
    Scope entry = {.subject = &flow->certain};
    code_connect(flow, model->start, &entry);
    code_connect(flow, model->microstep, &entry);
    EACH (move, model->moves)
        code_connect(flow, move.body, &entry);
    EACH (procedure, model->procedures)
        code_connect(flow, procedure->body, &(Scope){.subject = &flow->procedures[procedure_at]});
    model_walk_conditions(model, input_add, &flow->certain);
    EACH (variable, model->variables)
        if (variable->role == ROLE_CONTROL || variable->role == ROLE_HIDDEN)
            PUSH(flow->certain.causes, &flow->variables[variable_at]);
}

static void subject_reach(Flow *flow, Subject *subject) {
    if (!subject->matters)
        PUSH(flow->pending, subject);
    subject->matters = true;
}

static void read_reach(Expr *read, void *context) {
    Flow *flow = context;
    flow->reads_unobserved |= !read->variable->observed;
    subject_reach(flow, &flow->variables[read->variable->number]);
}

/* Whether `n = n + step` changes n depends on the step alone. */
static Expr *without_own_count(const Flow *flow, const Subject *subject, Expr *input) {
    bool counts = (input->kind == EXPR_ADD || input->kind == EXPR_SUBTRACT) && !input->real &&
                  input->a->kind == EXPR_VARIABLE && !input->a->a &&
                  subject == &flow->variables[input->a->variable->number];
    return counts ? input->b : input;
}

static void flow_spread(Flow *flow) {
    EACH (subject, flow->pending) {
        EACH (cause, subject->causes)
            subject_reach(flow, cause);
        EACH (input, subject->inputs)
            expr_walk_new_reads(without_own_count(flow, subject, input), &flow->seen, read_reach,
                                flow);
    }
    flow->pending.count = 0;
}

void model_observe(Model *model) {
    Flow flow = {.model = model,
                 .variables = NEW_ARRAY(Subject, model->variables.count),
                 .procedures = NEW_ARRAY(Subject, model->procedures.count)};
    model_connect(&flow, model);
    subject_reach(&flow, &flow.certain);
    flow_spread(&flow);
    EACH (variable, model->variables) {
        variable->observed = variable->role != ROLE_DATA || flow.variables[variable_at].matters;
        if (!variable->observed)
            subject_reach(&flow, &flow.variables[variable_at]);
    }
    flow.reads_unobserved = false;
    flow_spread(&flow);
    model->fickle = flow.reads_unobserved;
}
