/* The model's temporaries are global, since its procedures take no arguments. Most are used for
 * only a few lines, and C can keep those in locals.
 *
 * This is the definite assignment analysis of Java and C#. A sequence of statements *covers* a read
 * if every path from its start to the read assigns the variable. A temporary can be a local if all
 * its reads are covered and no procedure that is called meanwhile assigns it, since then no value
 * of it passes from one function to another. It is declared in the innermost sequence that covers a
 * read, unless an outer one has it already. A store that lies in no such sequence can never be
 * read, and is dropped. */
#include "emit/c_locals.h"

#include "emit/c_structure.h"
#include "model/walk.h"

enum { LONGEST_LOCAL_ARRAY = 256, SEVERAL = -1 };

typedef LIST(const Variable *) Variables;

/* What the walks know of one variable. */
typedef struct {
    const Code *assigned_in;  /* the innermost open sequence that has assigned it on every path */
    Declaration *declaration; /* while it is in scope */
    Stmt *const *current;     /* the statement in hand, in the sequence that declares it */
    int writer;               /* the body that assigns it, from 1, or SEVERAL */
    int stamp;                /* for taking intersections */
} Facts;

typedef struct {
    const Variable *variable;
    const Code *before; /* its `assigned_in` until then */
} Assignment;

/* The end of a compound statement, and what all the paths that reach it have assigned. */
typedef struct Join {
    const Stmt *stmt;
    int first_assignment;
    bool reached;
    Variables assigned;
    struct Join *outer;
} Join;

struct Locals {
    const CExpressions *expressions;
    bool *is_local;
    Facts *facts;
    int body, stamp;
    bool chosen;                  /* `is_local` is final */
    LIST(Assignment) assignments; /* by the open sequences, to be undone as each ends */
    PointerMap covering;          /* from a sequence to its place in `covered`, plus 1 */
    LIST(Variables) covered;
    PointerMap declaring; /* from a statement to its place in `declared`, plus 1 */
    LIST(Declarations) declared;
    PointerMap seen;
    bool dropped; /* a store, since this was cleared */
};

typedef void ReadVisitor(Locals *locals, const Variable *variable);

typedef struct {
    Locals *locals;
    ReadVisitor *visit;
} ReadWalk;

static void local_reads_walk(Expr *expr, void *context) {
    const ReadWalk *walk = context;
    if (!expr || (expr->size > C_SMALL_SIZE && /* a shared part reads no local */
                  c_expression_is_shared(walk->locals->expressions, expr)))
        return;
    if (expr->kind == EXPR_VARIABLE && locals_hold(walk->locals, expr->variable))
        walk->visit(walk->locals, expr->variable);
    local_reads_walk(expr->a, context);
    local_reads_walk(expr->b, context);
    local_reads_walk(expr->c, context);
}

static void stmt_walk_local_reads(Locals *locals, const Stmt *stmt, ReadVisitor *visit) {
    stmt_walk_expressions(stmt, local_reads_walk, &(ReadWalk){locals, visit});
}

bool locals_hold(const Locals *locals, const Variable *variable) {
    return variable && locals->is_local[variable->number];
}

/* ---- Finding the sequence that covers each read. */

static void read_cover(Locals *locals, const Variable *variable) {
    const Code *sequence = locals->facts[variable->number].assigned_in;
    if (!sequence) {
        REQUIRE(!locals->chosen);
        locals->is_local[variable->number] = false;
    } else if (locals->chosen) {
        int *place = pointer_map_slot(&locals->covering, sequence);
        if (!*place) {
            PUSH(locals->covered, (Variables){0});
            *place = locals->covered.count;
        }
        REQUIRE(locals->covered.items);
        PUSH(locals->covered.items[*place - 1], variable);
    }
}

static void assignment_note(Locals *locals, const Variable *variable, const Code *sequence) {
    Facts *facts = &locals->facts[variable->number];
    if (facts->assigned_in != sequence)
        PUSH(locals->assignments, (Assignment){variable, facts->assigned_in});
    facts->assigned_in = sequence;
}

/* The path in hand reaches the join. */
static void join_reach(Locals *locals, Join *join) {
    int stamp = ++locals->stamp, kept = 0;
    for (int at = join->first_assignment; at < locals->assignments.count; at++) {
        const Variable *variable = locals->assignments.items[at].variable;
        locals->facts[variable->number].stamp = stamp;
        if (!join->reached)
            PUSH(join->assigned, variable);
    }
    EACH (variable, join->assigned)
        if (locals->facts[variable->number].stamp == stamp)
            join->assigned.items[kept++] = variable;
    join->assigned.count = kept;
    join->reached = true;
}

static bool stmt_cover(Locals *locals, const Stmt *stmt, const Code *sequence, Join *around);

/* `end` is where the sequence leads, or NULL for the body of a loop or a function. */
static void sequence_cover(Locals *locals, const Code *sequence, Join *around, Join *end) {
    int first = locals->assignments.count;
    bool goes_on = true;
    for (const Stmt *stmt = sequence->first; stmt; stmt = stmt->next)
        goes_on &= stmt_cover(locals, stmt, sequence, around);
    if (goes_on && end)
        join_reach(locals, end);
    while (locals->assignments.count > first) {
        Assignment undone = locals->assignments.items[--locals->assignments.count];
        locals->facts[undone.variable->number].assigned_in = undone.before;
    }
}

static bool compound_cover(Locals *locals, const Stmt *stmt, const Code *sequence, Join *around) {
    Join join = {stmt, locals->assignments.count, .outer = around};
    if (stmt->kind != STMT_SWITCH)
        sequence_cover(locals, &stmt->body, &join, stmt->kind == STMT_LOOP ? NULL : &join);
    for (const Case *each = stmt->cases; each; each = each->next)
        sequence_cover(locals, &each->body, &join, &join);
    if (stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH)
        sequence_cover(locals, &stmt->otherwise, &join, &join);
    EACH (variable, join.assigned)
        assignment_note(locals, variable, sequence);
    return join.reached;
}

static void store_cover(Locals *locals, const Stmt *stmt, const Code *sequence) {
    if (!locals_hold(locals, stmt->variable))
        return;
    int *writer = &locals->facts[stmt->variable->number].writer;
    *writer = !*writer || *writer == locals->body ? locals->body : SEVERAL;
    if (!stmt->index)
        assignment_note(locals, stmt->variable, sequence);
}

/* False if no path goes on to the next statement. */
static bool stmt_cover(Locals *locals, const Stmt *stmt, const Code *sequence, Join *around) {
    stmt_walk_local_reads(locals, stmt, read_cover);
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_FILL:
    case STMT_CHOOSE:
    case STMT_HOST: store_cover(locals, stmt, sequence); break;
    case STMT_IF:
    case STMT_SWITCH:
    case STMT_BLOCK:
    case STMT_LOOP: return compound_cover(locals, stmt, sequence, around);
    case STMT_LEAVE:
        while (around && around->stmt != stmt->target)
            around = around->outer;
        REQUIRE(around);
        join_reach(locals, around);
        return false;
    case STMT_CALL:
    case STMT_FAULT:
    case STMT_MARK: break;
    }
    return true;
}

/* ---- Choosing the locals. */

static void read_refuse(Expr *read, void *context) {
    Locals *locals = context;
    locals->is_local[read->variable->number] = false;
}

static void reads_refuse(Expr *expr, void *context) {
    Locals *locals = context;
    expr_walk_new_reads(expr, &locals->seen, read_refuse, locals);
}

static void outlined_reads_refuse(Expr *expr, void *context) {
    Locals *locals = context;
    if (c_expression_may_call(locals->expressions, expr))
        reads_refuse(expr, locals);
}

static void stmt_outlined_reads_refuse(Stmt *stmt, void *locals) {
    stmt_walk_expressions(stmt, outlined_reads_refuse, locals);
}

typedef struct {
    const Locals *locals;
    Variables found;
} SharedStores;

static void shared_store_find(Stmt *stmt, void *context) {
    SharedStores *stores = context;
    if (locals_hold(stores->locals, stmt->variable) &&
        stores->locals->facts[stmt->variable->number].writer == SEVERAL)
        PUSH(stores->found, stmt->variable);
}

/* The candidates that the code assigns, and that other code assigns too. */
static Variables shared_stores(const Locals *locals, Code code) {
    SharedStores stores = {.locals = locals};
    code_walk(code, shared_store_find, &stores);
    return stores.found;
}

Locals *locals_choose(const Model *model, const CExpressions *expressions) {
    Locals *locals = NEW(Locals);
    locals->expressions = expressions;
    locals->is_local = NEW_ARRAY(bool, model->variables.count);
    locals->facts = NEW_ARRAY(Facts, model->variables.count);
    EACH (variable, model->variables)
        locals->is_local[variable_at] =
            variable->role == ROLE_SCRATCH && variable->length <= LONGEST_LOCAL_ARRAY;
    model_walk_conditions(model, reads_refuse, locals);
    model_walk_statements(model, stmt_outlined_reads_refuse, locals);

    LIST(const Code *) bodies = {0};
    PUSH(bodies, &model->start);
    PUSH(bodies, &model->microstep);
    for (int move = 0; move < model->moves.count; move++)
        PUSH(bodies, &model->moves.items[move].body);
    EACH (procedure, model->procedures)
        PUSH(bodies, &procedure->body);
    EACH (body, bodies) {
        locals->body = body_at + 1;
        sequence_cover(locals, body, NULL, NULL);
    }

    /* Several bodies may each have a local for one temporary, but not a caller and its callee. To
     * stay linear, this does not ask whether it is the same temporary that the two assign. */
    bool *called = NEW_ARRAY(bool, model->procedures.count);
    EACH (body, bodies)
        if (shared_stores(locals, *body).count)
            code_mark_calls(*body, called);
    model_close_calls(model, called);
    EACH (procedure, model->procedures) {
        Variables stores =
            called[procedure_at] ? shared_stores(locals, procedure->body) : (Variables){0};
        EACH (variable, stores)
            locals->is_local[variable->number] = false;
    }
    locals->chosen = true;
    return locals;
}

/* ---- Placing the declarations. */

static void use_note(Locals *locals, const Variable *variable) {
    const Facts *facts = &locals->facts[variable->number];
    Declaration *declaration = facts->declaration;
    declaration->last = *facts->current;
    if (declaration->first)
        return;
    declaration->first = declaration->last;
    int *place = pointer_map_slot(&locals->declaring, declaration->first);
    if (!*place) {
        PUSH(locals->declared, (Declarations){0});
        *place = locals->declared.count;
    }
    REQUIRE(locals->declared.items);
    PUSH(locals->declared.items[*place - 1], declaration);
}

/* Brings into scope the variables that the sequence covers, and returns those that were not. */
static Variables scope_open(Locals *locals, const Code *sequence, Stmt *const *current) {
    int place = pointer_map_get(&locals->covering, sequence);
    Variables covered = place ? locals->covered.items[place - 1] : (Variables){0}, opened = {0};
    EACH (variable, covered) {
        Facts *facts = &locals->facts[variable->number];
        if (facts->declaration)
            continue;
        facts->declaration = NEW(Declaration);
        facts->declaration->variable = variable;
        facts->current = current;
        PUSH(opened, variable);
    }
    return opened;
}

static void sequence_declare(Locals *locals, Code *sequence) {
    Stmt *stmt = NULL, *previous = NULL;
    Variables opened = scope_open(locals, sequence, &stmt);
    while ((stmt = previous ? previous->next : sequence->first)) {
        bool stores = locals_hold(locals, stmt->variable);
        if (stores && locals->facts[stmt->variable->number].declaration) {
            use_note(locals, stmt->variable);
        } else if (stores && (stmt->kind == STMT_CHOOSE || stmt->kind == STMT_HOST)) {
            stmt->variable = NULL;
        } else if (stores) {
            code_remove_after(sequence, previous);
            locals->dropped = true;
            continue;
        }
        stmt_walk_local_reads(locals, stmt, use_note);
        sequence_declare(locals, &stmt->body);
        for (Case *each = stmt->cases; each; each = each->next)
            sequence_declare(locals, &each->body);
        sequence_declare(locals, &stmt->otherwise);
        previous = stmt;
    }
    EACH (variable, opened) {
        locals->facts[variable->number].declaration = NULL;
        locals->facts[variable->number].current = NULL;
    }
}

/* Dropping a store drops its reads, and may leave a branch empty, so this goes round again. */
Code locals_declare(Locals *locals, Code code) {
    do {
        code = code_structure(code, locals->is_local);
        locals->covering = locals->declaring = (PointerMap){0};
        locals->covered.count = locals->declared.count = 0;
        locals->dropped = false;
        sequence_cover(locals, &code, NULL, NULL);
        sequence_declare(locals, &code);
    } while (locals->dropped);
    return code;
}

Declarations locals_before(const Locals *locals, const Stmt *stmt) {
    int place = pointer_map_get(&locals->declaring, stmt);
    return place ? locals->declared.items[place - 1] : (Declarations){0};
}
