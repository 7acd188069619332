#include "export/slice.h"

#include "export/checks.h"
#include "model/liveness.h"
#include "model/prune.h"
#include "model/walk.h"

typedef struct {
    Model *model;
    PointerMap idle; /* the variables, statements and procedures that depend on unobserved data */
    bool grew, reads_idle, writes_data;
    Flags flags;
    int accepted; /* the cut that stands for an ignored fault */
} Slicer;

static bool is_idle(const Slicer *slicer, const void *part) {
    return part && pointer_map_get(&slicer->idle, part);
}

static void idle_add(Slicer *slicer, const void *part) {
    if (part && !(*pointer_map_slot(&slicer->idle, part))++)
        slicer->grew = true;
}

static void read_note(Expr *read, void *context) {
    Slicer *slicer = context;
    slicer->reads_idle |= is_idle(slicer, read->variable);
}

static void expr_note(Expr *expr, void *context) {
    PointerMap seen = {0};
    expr_walk_new_reads(expr, &seen, read_note, context);
}

/* model_observe has made sure that nothing which matters can be reached in this way. */
static void idleness_spread(Slicer *slicer, Code code, bool inside_idle) {
    for (Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        slicer->reads_idle = inside_idle || is_idle(slicer, stmt);
        stmt_walk_expressions(stmt, expr_note, slicer);
        bool idle = slicer->reads_idle;
        const void *parts[] = {stmt, stmt->variable, stmt->target, stmt->procedure};
        for (int at = 0; idle && at < COUNT_OF(parts); at++)
            idle_add(slicer, parts[at]);
        idleness_spread(slicer, stmt->body, idle);
        for (const Case *each = stmt->cases; each; each = each->next)
            idleness_spread(slicer, each->body, idle);
        idleness_spread(slicer, stmt->otherwise, idle);
    }
}

static void idleness_find(Slicer *slicer, const Model *model) {
    EACH (variable, model->variables)
        if (!variable->observed)
            idle_add(slicer, variable);
    while (slicer->grew) {
        slicer->grew = false;
        idleness_spread(slicer, model->start, false);
        idleness_spread(slicer, model->microstep, false);
        EACH (move, model->moves)
            idleness_spread(slicer, move.body, false);
        for (int at = model->procedures.count - 1; at >= 0; at--) {
            const Procedure *procedure = model->procedures.items[at];
            idleness_spread(slicer, procedure->body, is_idle(slicer, procedure));
        }
    }
}

static void flag_set(Slicer *slicer, Code *code, Variable **flag, const char *name) {
    if (!*flag)
        *flag = model_add_variable(slicer->model, name, ROLE_SCRATCH, 0, 1);
    code_set(code, *flag, 1);
}

static void write_note(Stmt *stmt, void *context) {
    Slicer *slicer = context;
    slicer->writes_data |= stmt->procedure || (stmt->variable && stmt->variable->role == ROLE_DATA);
}

static void fault_slice(Slicer *slicer, Code *code, int number) {
    const Fault *fault = &slicer->model->faults.items[number];
    Code reported = {0}, accepted = {0};
    if (fault->rule == LURCH_STALE_TIMER)
        return;
    code_fault(&reported, number);
    if (lurch_rule_ends_path(fault->rule))
        code_fault(&accepted, slicer->accepted);
    code_if(code, fault_is_ignored(slicer->model, fault), accepted, reported);
}

static Code code_slice(Slicer *slicer, Code code);

static void stmt_slice(Slicer *slicer, Code *code, Stmt *stmt) {
    if (is_idle(slicer, stmt) || is_idle(slicer, stmt->variable)) {
        slicer->writes_data = false;
        code_walk((Code){stmt, stmt}, write_note, slicer);
        if (slicer->writes_data)
            flag_set(slicer, code, &slicer->flags.acted, "acted");
    } else if (stmt->kind == STMT_MARK) {
        if (stmt->mark == MARK_HOST)
            flag_set(slicer, code, &slicer->flags.acted, "acted");
        if (stmt->mark == MARK_SELF_SEND)
            flag_set(slicer, code, &slicer->flags.self_sent, "sent to itself");
        if (stmt->mark == MARK_FIRED && slicer->flags.cycles_matter)
            flag_set(slicer, code, &slicer->flags.fired, "fired");
    } else if (stmt->kind == STMT_FAULT) {
        fault_slice(slicer, code, stmt->number);
    } else if (stmt->kind == STMT_CALL) {
        code_call(code, stmt->procedure);
    } else if (stmt->kind == STMT_IF) {
        code_if(code, stmt->value, code_slice(slicer, stmt->body),
                code_slice(slicer, stmt->otherwise));
    } else {
        stmt->body = code_slice(slicer, stmt->body);
        stmt->otherwise = code_slice(slicer, stmt->otherwise);
        for (Case *each = stmt->cases; each; each = each->next)
            each->body = code_slice(slicer, each->body);
        code_append(code, (Code){stmt, stmt});
    }
}

static Code code_slice(Slicer *slicer, Code code) {
    Code sliced = {0};
    for (Stmt *stmt = code.first, *next; stmt; stmt = next) {
        next = stmt->next;
        stmt->next = NULL;
        stmt_slice(slicer, &sliced, stmt);
    }
    return sliced;
}

static void moves_select(Model *model) {
    int kept = 0;
    EACH (move, model->moves) {
        if (move_needs_quiet(&move))
            move.guard = expr_and(model->quiet, move.guard);
        if (!move.replay_only && !expr_always(move.guard, 0))
            model->moves.items[kept++] = move;
    }
    model->moves.count = kept;
}

Flags model_slice(Model *model) {
    Slicer slicer = {.model = model};
    slicer.accepted =
        model_add_fault(model, LURCH_CUT, (Location){0}, "`ignore` accepts this fault");
    slicer.flags.cycles_matter = model_liveness(model).obligations.count > 0;
    moves_select(model);
    idleness_find(&slicer, model);
    EACH (procedure, model->procedures)
        procedure->body = code_slice(&slicer, procedure->body);
    model->start = code_slice(&slicer, model->start);
    model->microstep = code_slice(&slicer, model->microstep);
    EACH (move, model->moves)
        model->moves.items[move_at].body = code_slice(&slicer, move.body);
    model->watches.count = 0;
    model_prune(model);
    Variable **flags[] = {&slicer.flags.acted, &slicer.flags.self_sent, &slicer.flags.fired};
    for (int at = 0; at < COUNT_OF(flags); at++) {
        const Variable *flag = *flags[at];
        if (flag && (flag->number >= model->variables.count ||
                     model->variables.items[flag->number] != flag))
            *flags[at] = NULL;
    }
    return slicer.flags;
}
