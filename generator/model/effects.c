/* The effects of each procedure are summed up once. Procedures are in order of calling, so a call
 * only has to add the summary of its callee. */
#include "model/effects.h"

enum {
    SET_LIMIT = 48,
    COST_LIMIT = 1 << 20,
    EXPR_WEIGHT_LIMIT = 64,
    HOST_COST = 16,
    LOOP_TURNS = 4 /* that a loop is taken to make */
};

static bool variable_is_tracked(const Variable *variable) {
    return variable->role != ROLE_TABLE && variable->role != ROLE_SCRATCH;
}

static Access access_of(Variable *variable, const Expr *index) {
    return (Access){variable, index && expr_is_constant(index) ? (int)index->low : NONE};
}

static void read_collect(Expr *read, void *context) {
    Accesses *reads = context;
    if (variable_is_tracked(read->variable))
        PUSH(*reads, access_of(read->variable, read->a));
}

Accesses expr_reads(Expr *expr) {
    Accesses reads = {0};
    expr_walk_new_reads(expr, &(PointerMap){0}, read_collect, &reads);
    return reads;
}

bool stmt_writes(const Stmt *stmt, Access *written) {
    if (stmt->kind == STMT_HOST) {
        const Expr *data = stmt->value;
        while (data->kind == EXPR_HOST)
            data = data->a;
        *written = (Access){data->variable, NONE};
        return true;
    }
    if (!stmt->variable || !variable_is_tracked(stmt->variable))
        return false;
    *written = access_of(stmt->variable, stmt->index);
    return true;
}

static void weight_add(Expr *expr, void *context) {
    int *weight = context;
    *weight += expr->size < EXPR_WEIGHT_LIMIT ? expr->size : EXPR_WEIGHT_LIMIT;
}

int stmt_weight(const Stmt *stmt) {
    int weight = 2;
    stmt_walk_expressions(stmt, weight_add, &weight);
    return weight;
}

static void set_add(AccessSet *set, Access access) {
    if (set->everything)
        return;
    EACH (member, set->members)
        if (member.variable == access.variable && member.element == access.element)
            return;
    if (set->members.count == SET_LIMIT)
        *set = (AccessSet){.everything = true};
    else
        PUSH(set->members, access);
}

static void set_merge(AccessSet *set, const AccessSet *other) {
    if (other->everything)
        *set = *other;
    EACH (member, other->members)
        set_add(set, member);
}

bool access_set_overlaps(const AccessSet *set, Accesses accesses) {
    EACH (member, set->members)
        EACH (access, accesses)
            if (access.variable == member.variable &&
                (access.element == member.element || access.element == NONE ||
                 member.element == NONE))
                return true;
    return set->everything;
}

typedef struct {
    const Model *model;
    const Effects *procedures;
    Effects effects;
    PointerMap seen;
} Summary;

static void read_summarise(Expr *read, void *context) {
    Summary *summary = context;
    if (variable_is_tracked(read->variable))
        set_add(&summary->effects.reads, access_of(read->variable, read->a));
}

static void expr_summarise(Expr *expr, void *context) {
    Summary *summary = context;
    if (!summary->effects.reads.everything)
        expr_walk_new_reads(expr, &summary->seen, read_summarise, summary);
}

static void stmt_summarise(Stmt *stmt, void *context) {
    Summary *summary = context;
    Effects *effects = &summary->effects;
    Access written;
    effects->weight += stmt_weight(stmt);
    stmt_walk_expressions(stmt, expr_summarise, summary);
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_FILL:
    case STMT_CHOOSE:
    case STMT_HOST:
        effects->ends_path |= stmt->kind == STMT_HOST;
        if (stmt_writes(stmt, &written))
            set_add(&effects->writes, written);
        break;
    case STMT_FAULT:
        effects->ends_path |= lurch_rule_ends_path(summary->model->faults.items[stmt->number].rule);
        break;
    case STMT_CALL: {
        const Effects *called = &summary->procedures[stmt->procedure->number];
        set_merge(&effects->reads, &called->reads);
        set_merge(&effects->writes, &called->writes);
        effects->ends_path |= called->ends_path;
        break;
    }
    case STMT_LOOP: effects->ends_path |= stmt->may_run_long; break;
    case STMT_IF:
    case STMT_SWITCH:
    case STMT_BLOCK:
    case STMT_LEAVE:
    case STMT_MARK: break;
    }
}

static int64_t code_cost(Code code, const Effects *procedures);

/* Takes each branch to be as likely as the others. */
static int64_t stmt_cost(const Stmt *stmt, const Effects *procedures) {
    int64_t inner = code_cost(stmt->body, procedures) + code_cost(stmt->otherwise, procedures);
    int branches = stmt->kind == STMT_IF ? 2 : 1;
    for (const Case *each = stmt->cases; each; each = each->next, branches++)
        inner += code_cost(each->body, procedures);
    switch (stmt->kind) {
    case STMT_CALL: return 1 + procedures[stmt->procedure->number].cost;
    case STMT_HOST: return HOST_COST;
    case STMT_FILL: return 1 + stmt->variable->length;
    case STMT_LOOP: return LOOP_TURNS * inner;
    case STMT_CHOOSE: return 4 + (stmt->options ? stmt->value->low : 0);
    case STMT_IF:
    case STMT_SWITCH:
    case STMT_BLOCK: return 1 + inner / branches;
    case STMT_ASSIGN:
    case STMT_LEAVE:
    case STMT_FAULT:
    case STMT_MARK: break;
    }
    return 1;
}

static int64_t code_cost(Code code, const Effects *procedures) {
    int64_t cost = 0;
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next)
        cost += stmt_cost(stmt, procedures);
    return cost < COST_LIMIT ? cost : COST_LIMIT;
}

Effects code_effects(const Model *model, const Effects *procedures, Code code) {
    Summary summary = {.model = model, .procedures = procedures};
    code_walk(code, stmt_summarise, &summary);
    summary.effects.cost = (int)code_cost(code, procedures);
    return summary.effects;
}

Effects *procedures_effects(const Model *model) {
    Effects *effects = NEW_ARRAY(Effects, model->procedures.count);
    EACH (procedure, model->procedures)
        effects[procedure_at] = code_effects(model, effects, procedure->body);
    return effects;
}

typedef struct {
    VariableList variables;
    PointerMap listed;
} Writes;

static void write_collect(Stmt *stmt, void *context) {
    Writes *writes = context;
    if (stmt->variable && !(*pointer_map_slot(&writes->listed, stmt->variable))++)
        PUSH(writes->variables, stmt->variable);
}

VariableList code_written(Code code) {
    Writes writes = {0};
    code_walk(code, write_collect, &writes);
    return writes.variables;
}

static void write_mark(Stmt *stmt, void *written) {
    if (stmt->variable)
        ((bool *)written)[stmt->variable->number] = true;
}

bool *model_written(const Model *model, EntryPoints which) {
    bool *written = NEW_ARRAY(bool, model->variables.count);
    const bool *called = model_called(model, which);
    model_walk_entries(model, which, write_mark, written);
    EACH (procedure, model->procedures)
        if (called[procedure_at])
            code_walk(procedure->body, write_mark, written);
    return written;
}
