/* Finds the cone of influence: the data that can bear on what a search does or reports.
 *
 * It builds a dependence graph. A variable depends on the operands of each assignment to it, and on
 * the statements around that assignment, which decide whether it runs. A procedure depends likewise
 * on its calls, and a block on the statements that leave it. One root stands for everything that
 * matters in itself, and data is observed if a search from the root reaches it. */
#include "model/passes.h"

#include "model/walk.h"

/* A variable, a procedure, or a statement that holds others. */
typedef struct Vertex Vertex;
struct Vertex {
    bool reached;
    LIST(Vertex *) needs; /* the nodes that it depends on */
    Exprs inputs;         /* it also depends on the variables that these read */
};

/* The statements around the one in hand, from the innermost. */
typedef struct Scope {
    const Stmt *stmt; /* NULL for a whole body */
    Vertex *node;
    const struct Scope *outer;
} Scope;

typedef struct {
    const Model *model;
    Vertex *variables, *procedures;
    Vertex root;
    LIST(Vertex *) pending;
    PointerMap seen;
    bool reads_unobserved; /* some node that the search reached reads unobserved data */
} Graph;

static void input_add(Expr *expr, void *context) {
    Vertex *node = context;
    if (!expr_is_constant(expr))
        PUSH(node->inputs, expr);
}

/* `node` depends on the statement's operands, and on whether it runs. */
static void node_depend(Vertex *node, const Stmt *stmt, const Scope *scope) {
    PUSH(node->needs, scope->node);
    stmt_walk_expressions(stmt, input_add, node);
}

static Vertex *target_find(const Stmt *leave, const Scope *scope) {
    while (scope && scope->stmt != leave->target)
        scope = scope->outer;
    REQUIRE(scope);
    return scope->node;
}

/* The node that depends on the statement, or NULL if the statement can never matter. */
static Vertex *stmt_node(Graph *graph, const Stmt *stmt, const Scope *scope) {
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_FILL: return &graph->variables[stmt->variable->number];
    case STMT_CALL: return &graph->procedures[stmt->procedure->number];
    case STMT_LEAVE: return target_find(stmt, scope);
    case STMT_CHOOSE:
    case STMT_HOST: return &graph->root;
    case STMT_MARK:
        if (graph->model->tellings_matter)
            return &graph->root;
        return stmt->mark == MARK_TOLD || stmt->mark == MARK_VALUE ? NULL : &graph->root;
    case STMT_FAULT:
        return graph->model->faults.items[stmt->number].rule == LURCH_CUT ? NULL : &graph->root;
    case STMT_IF:
    case STMT_SWITCH:
    case STMT_BLOCK:
    case STMT_LOOP: break;
    }
    return NEW(Vertex);
}

static void code_connect(Graph *graph, Code code, const Scope *scope) {
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        Scope inner = {stmt, stmt_node(graph, stmt, scope), scope};
        if (!inner.node)
            continue;
        node_depend(inner.node, stmt, scope);
        code_connect(graph, stmt->body, &inner);
        for (const Case *each = stmt->cases; each; each = each->next)
            code_connect(graph, each->body, &inner);
        code_connect(graph, stmt->otherwise, &inner);
    }
}

static void model_connect(Graph *graph, const Model *model) {
    Scope entry = {.node = &graph->root};
    code_connect(graph, model->start, &entry);
    code_connect(graph, model->microstep, &entry);
    EACH (move, model->moves)
        code_connect(graph, move.body, &entry);
    EACH (procedure, model->procedures)
        code_connect(graph, procedure->body, &(Scope){.node = &graph->procedures[procedure_at]});
    model_walk_conditions(model, input_add, &graph->root);
    EACH (variable, model->variables)
        if (variable->role == ROLE_CONTROL || variable->role == ROLE_HIDDEN)
            PUSH(graph->root.needs, &graph->variables[variable_at]);
}

static void node_reach(Graph *graph, Vertex *node) {
    if (!node->reached)
        PUSH(graph->pending, node);
    node->reached = true;
}

static void read_reach(Expr *read, void *context) {
    Graph *graph = context;
    graph->reads_unobserved |= !read->variable->observed;
    node_reach(graph, &graph->variables[read->variable->number]);
}

/* In `n = n + step`, only the step decides whether n changes. Leaving out the read of n keeps a
 * plain counter from setting Model.unobserved_feeds_back. */
static Expr *without_own_count(const Graph *graph, const Vertex *node, Expr *input) {
    bool counts = (input->kind == EXPR_ADD || input->kind == EXPR_SUBTRACT) && !input->real &&
                  input->a->kind == EXPR_VARIABLE && !input->a->a &&
                  node == &graph->variables[input->a->variable->number];
    return counts ? input->b : input;
}

static void graph_search(Graph *graph) {
    EACH (node, graph->pending) {
        EACH (needed, node->needs)
            node_reach(graph, needed);
        EACH (input, node->inputs)
            expr_walk_new_reads(without_own_count(graph, node, input), &graph->seen, read_reach,
                                graph);
    }
    graph->pending.count = 0;
}

void model_observe(Model *model) {
    Graph graph = {.model = model,
                   .variables = NEW_ARRAY(Vertex, model->variables.count),
                   .procedures = NEW_ARRAY(Vertex, model->procedures.count)};
    model_connect(&graph, model);
    node_reach(&graph, &graph.root);
    graph_search(&graph);
    /* A second search, from the unobserved data, shows whether its changes depend on such data. */
    EACH (variable, model->variables) {
        variable->observed = variable->role != ROLE_DATA || graph.variables[variable_at].reached;
        if (!variable->observed)
            node_reach(&graph, &graph.variables[variable_at]);
    }
    graph.reads_unobserved = false;
    graph_search(&graph);
    model->unobserved_feeds_back = graph.reads_unobserved;
}
