/* Slicing starts from the unobserved data, and drops whatever depends on something that is dropped:
 * a statement that reads it, the statements inside that one, and the variables, blocks and
 * procedures that those write, leave and call. It repeats until nothing more is dropped.
 * model_observe has made sure that this never reaches anything that matters. */
#include "export/slice.h"

#include "export/checks.h"
#include "model/passes.h"
#include "model/walk.h"

typedef struct {
    Model *model;
    PointerMap dropped; /* variables, statements and procedures */
    bool grew;          /* something was dropped in this pass */
    bool reads_dropped; /* of the statement in hand */
    Slice slice;
} Slicer;

static bool is_dropped(const Slicer *slicer, const void *part) {
    return part && pointer_map_get(&slicer->dropped, part);
}

static void drop(Slicer *slicer, const void *part) {
    if (part && !(*pointer_map_slot(&slicer->dropped, part))++)
        slicer->grew = true;
}

static void read_note(Expr *read, void *context) {
    Slicer *slicer = context;
    slicer->reads_dropped |= is_dropped(slicer, read->variable);
}

static void expr_note(Expr *expr, void *context) {
    PointerMap seen = {0};
    expr_walk_new_reads(expr, &seen, read_note, context);
}

static void drops_spread(Slicer *slicer, Code code, bool inside_dropped) {
    for (Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        slicer->reads_dropped = inside_dropped || is_dropped(slicer, stmt);
        stmt_walk_expressions(stmt, expr_note, slicer);
        bool dropped = slicer->reads_dropped;
        const void *parts[] = {stmt, stmt->variable, stmt->target, stmt->procedure};
        for (int at = 0; dropped && at < COUNT_OF(parts); at++)
            drop(slicer, parts[at]);
        drops_spread(slicer, stmt->body, dropped);
        for (const Case *each = stmt->cases; each; each = each->next)
            drops_spread(slicer, each->body, dropped);
        drops_spread(slicer, stmt->otherwise, dropped);
    }
}

static void drops_find(Slicer *slicer, const Model *model) {
    EACH (variable, model->variables)
        if (!variable->observed)
            drop(slicer, variable);
    while (slicer->grew) {
        slicer->grew = false;
        drops_spread(slicer, model->start, false);
        drops_spread(slicer, model->microstep, false);
        EACH (move, model->moves)
            drops_spread(slicer, move.body, false);
        for (int at = model->procedures.count - 1; at >= 0; at--) {
            const Procedure *procedure = model->procedures.items[at];
            drops_spread(slicer, procedure->body, is_dropped(slicer, procedure));
        }
    }
}

static void flag_set(Slicer *slicer, Code *code, Variable **flag, const char *name) {
    if (!*flag)
        *flag = model_add_variable(slicer->model, name, ROLE_SCRATCH, 0, 1);
    code_set(code, *flag, 1);
}

/* Any call counts, whatever it does. */
static void data_write_note(Stmt *stmt, void *context) {
    bool *may_write = context;
    *may_write |= stmt->procedure || (stmt->variable && stmt->variable->role == ROLE_DATA);
}

/* A step that changes data is no deadlock, even if the data is unobserved. */
static void dropped_replace(Slicer *slicer, Code *code, Stmt *stmt) {
    bool may_write = false;
    code_walk((Code){stmt, stmt}, data_write_note, &may_write);
    if (may_write)
        flag_set(slicer, code, &slicer->slice.acted, "acted");
}

static void mark_slice(Slicer *slicer, Code *code, Stmt *stmt) {
    Slice *slice = &slicer->slice;
    switch (stmt->mark) {
    case MARK_HOST: flag_set(slicer, code, &slice->acted, "acted"); break;
    case MARK_SELF_SEND: flag_set(slicer, code, &slice->self_sent, "sent to itself"); break;
    case MARK_FIRED:
        if (slice->cycles_matter)
            flag_set(slicer, code, &slice->fired, "fired");
        break;
    case MARK_MOMENT:
        if (stmt->number < slicer->model->obligations.count)
            code_append(code, (Code){stmt, stmt});
        break;
    case MARK_SERVED:
        if (slice->cycles_matter)
            code_append(code, (Code){stmt, stmt});
        break;
    case MARK_ENTERED:
    case MARK_TOOK:
    case MARK_DROPPED:
    case MARK_TOLD:
    case MARK_VALUE:
    case MARK_REACHED:
    case MARK_COMPETED: break;
    }
}

static Code code_slice(Slicer *slicer, Code code);

static void stmt_slice(Slicer *slicer, Code *code, Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_HOST: UNEXPECTED_KIND();
    case STMT_ASSIGN:
    case STMT_FILL:
    case STMT_LEAVE:
    case STMT_CHOOSE: code_append(code, (Code){stmt, stmt}); break;
    case STMT_IF:
        code_if(code, stmt->value, code_slice(slicer, stmt->body),
                code_slice(slicer, stmt->otherwise));
        break;
    case STMT_SWITCH:
    case STMT_BLOCK:
    case STMT_LOOP:
        stmt->body = code_slice(slicer, stmt->body);
        stmt->otherwise = code_slice(slicer, stmt->otherwise);
        for (Case *each = stmt->cases; each; each = each->next)
            each->body = code_slice(slicer, each->body);
        code_append(code, (Code){stmt, stmt});
        break;
    case STMT_CALL: code_call(code, stmt->procedure); break;
    case STMT_FAULT:
        if (slicer->model->faults.items[stmt->number].rule != LURCH_STALE_TIMER)
            code_fault_unless_ignored(code, slicer->model, stmt->number, slicer->slice.ignored_cut);
        break;
    case STMT_MARK: mark_slice(slicer, code, stmt); break;
    }
}

static Code code_slice(Slicer *slicer, Code code) {
    Code sliced = {0};
    for (Stmt *stmt = code.first, *next; stmt; stmt = next) {
        next = stmt->next;
        stmt->next = NULL;
        if (is_dropped(slicer, stmt) || is_dropped(slicer, stmt->variable))
            dropped_replace(slicer, &sliced, stmt);
        else
            stmt_slice(slicer, &sliced, stmt);
    }
    return sliced;
}

static void moves_select(Model *model) {
    int kept = 0;
    EACH (move, model->moves) {
        if (move_needs_admission(&move))
            move.guard = expr_and(model->admits, move.guard);
        if (!move.replay_only && !expr_always(move.guard, 0))
            model->moves.items[kept++] = move;
    }
    model->moves.count = kept;
}

/* The claims behind `vacuous` are about lurch's own report. */
static void claims_select(Model *model) {
    int kept = 0;
    EACH (claim, model->claims)
        if (claim.kind != LURCH_CLAIM_REACHABLE || claim.fault == NONE)
            model->claims.items[kept++] = claim;
    model->claims.count = kept;
}

/* The variable, or NULL if model_prune has removed it. */
static Variable *unless_pruned(const Model *model, Variable *variable) {
    bool kept = variable && variable->number < model->variables.count &&
                model->variables.items[variable->number] == variable;
    return kept ? variable : NULL;
}

Slice model_slice(Model *model) {
    Slicer slicer = {.model = model};
    slicer.slice.ignored_cut =
        model_add_fault(model, LURCH_CUT, (Location){0}, "`ignore` accepts this fault");
    model->obligations.count -= model->premises;
    model->premises = 0;
    slicer.slice.cycles_matter = model->obligations.count > 0;
    moves_select(model);
    claims_select(model);
    drops_find(&slicer, model);
    EACH (procedure, model->procedures)
        procedure->body = code_slice(&slicer, procedure->body);
    model->start = code_slice(&slicer, model->start);
    model->microstep = code_slice(&slicer, model->microstep);
    EACH (move, model->moves)
        model->moves.items[move_at].body = code_slice(&slicer, move.body);
    model->watches.count = 0;
    model_prune(model);
    slicer.slice.acted = unless_pruned(model, slicer.slice.acted);
    slicer.slice.self_sent = unless_pruned(model, slicer.slice.self_sent);
    slicer.slice.fired = unless_pruned(model, slicer.slice.fired);
    return slicer.slice;
}
