/* The code is copied from the inside out, and the copy is weighed as it grows. A *piece* is a run
 * of copied statements. One that has grown too heavy or too deep is outlined: it becomes a
 * procedure, and a call takes its place. A switch with too many cases becomes a binary search among
 * smaller switches.
 *
 * A piece may leave a block that is around it, which a procedure cannot do. So the procedure notes
 * in a variable which block it would have left, and returns, and the caller leaves that block. */
#include "model/passes.h"

#include "model/effects.h"
#include "model/walk.h"

#include <stdlib.h>

enum {
    PIECE_WEIGHT = 1500, /* the most, in statements and expression nodes */
    MOVE_WEIGHT = 120,   /* the most of a move, since many moves share one function */
    PIECE_CASES = 64,
    PIECE_DEPTH = 24,
    INLINED_WEIGHT = 80
};

typedef struct {
    Code code;
    int weight, depth;
} Piece;

typedef struct {
    int64_t value;
    Piece body;
} Arm;

typedef LIST(Arm) Arms;

/* A statement that is being copied, so that a leave can find the copy of its target. */
typedef struct Scope {
    const Stmt *original;
    Stmt *copy;
    const struct Scope *outer;
} Scope;

typedef struct {
    Model *model;
    const char *name; /* of the code in hand */
    Location at;
    PointerMap inlined; /* from a procedure that is inlined to its place in `bodies`, plus 1 */
    Piece *bodies;
    Variable *escape; /* which block around its call a piece would have left, from 1 */
} Splitter;

/* The blocks that a piece leaves but does not hold. */
typedef struct {
    Splitter *splitter;
    Stmt *whole;
    LIST(Stmt *) targets;
} Escapes;

static Variable *escape_variable(Splitter *splitter) {
    if (!splitter->escape)
        splitter->escape = model_add_variable(splitter->model, "way out", ROLE_SCRATCH, 0, 32767);
    return splitter->escape;
}

static int escape_number(Escapes *escapes, Stmt *target) {
    EACH (known, escapes->targets)
        if (known == target)
            return known_at + 1;
    PUSH(escapes->targets, target);
    return escapes->targets.count;
}

static bool scope_holds(const Scope *scope, const Stmt *stmt) {
    while (scope && scope->copy != stmt)
        scope = scope->outer;
    return scope != NULL;
}

/* Makes each leave of a block outside the piece note its target, and leave the whole piece. */
static void escapes_redirect(Escapes *escapes, Code code, const Scope *scope) {
    for (Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        Scope inner = {.copy = stmt, .outer = scope};
        escapes_redirect(escapes, stmt->body, &inner);
        for (Case *each = stmt->cases; each; each = each->next)
            escapes_redirect(escapes, each->body, &inner);
        escapes_redirect(escapes, stmt->otherwise, &inner);
        if (stmt->kind == STMT_LEAVE && !scope_holds(scope, stmt->target)) {
            Code body = {0};
            code_set(&body, escape_variable(escapes->splitter),
                     escape_number(escapes, stmt->target));
            code_leave(&body, escapes->whole);
            *stmt = (Stmt){.kind = STMT_BLOCK, .next = stmt->next, .body = body};
        }
    }
}

static Piece piece_outline(Splitter *splitter, Piece piece) {
    Escapes escapes = {.splitter = splitter, .whole = stmt_open(STMT_BLOCK)};
    escapes_redirect(&escapes, piece.code, NULL);
    if (escapes.targets.count)
        code_set(&piece.code, escape_variable(splitter), 0);
    escapes.whole->body = piece.code;
    Code body = {0};
    code_close(&body, escapes.whole);
    Piece call = {.weight = 2 + 8 * escapes.targets.count, .depth = 1};
    const char *name = string_format("%s part", splitter->name);
    code_call(&call.code, model_add_procedure(splitter->model, name, splitter->at, body));
    EACH (target, escapes.targets)
        code_leave_when(&call.code,
                        expr_is(expr_variable(escape_variable(splitter)), target_at + 1), target);
    return call;
}

static void piece_absorb(Piece *piece, Piece part, int nesting) {
    piece->weight += part.weight;
    if (piece->depth < part.depth + nesting)
        piece->depth = part.depth + nesting;
}

static void piece_append(Piece *piece, Piece more) {
    code_append(&piece->code, more.code);
    piece_absorb(piece, more, 0);
}

static Piece piece_bound(Splitter *splitter, Piece piece, int weight) {
    return piece.weight > weight || piece.depth > PIECE_DEPTH ? piece_outline(splitter, piece)
                                                              : piece;
}

static Piece code_split(Splitter *splitter, Code code, const Scope *scope);

static int arm_compare(const void *a, const void *b) {
    int64_t left = ((const Arm *)a)->value, right = ((const Arm *)b)->value;
    return (left > right) - (left < right);
}

static Piece switch_join(const Stmt *stmt, const Arm *arms, int count, Piece otherwise) {
    Stmt *copy = stmt_switch(stmt->value);
    Piece piece = {.weight = stmt_weight(stmt) + count};
    for (int at = 0; at < count; at++) {
        stmt_add_case(copy, arms[at].value, arms[at].body.code);
        piece_absorb(&piece, arms[at].body, 1);
    }
    copy->otherwise = otherwise.code;
    piece_absorb(&piece, otherwise, 1);
    code_close(&piece.code, copy);
    return piece;
}

static bool arms_fit(const Arm *arms, int count) {
    if (count > PIECE_CASES)
        return false;
    int weight = 0;
    for (int at = 0; at < count; at++)
        weight += arms[at].body.weight;
    return count < 2 || weight <= 2 * PIECE_WEIGHT;
}

/* A binary search among switches that fit. Each has its own copy of `otherwise`. */
static Piece switch_divide(Splitter *splitter, const Stmt *stmt, const Arm *arms, int count,
                           Code otherwise, const Scope *scope) {
    if (arms_fit(arms, count))
        return piece_outline(
            splitter, switch_join(stmt, arms, count, code_split(splitter, otherwise, scope)));
    int half = count / 2;
    Piece lower = switch_divide(splitter, stmt, arms, half, otherwise, scope);
    Piece upper = switch_divide(splitter, stmt, arms + half, count - half, otherwise, scope);
    Piece piece = {.weight = stmt_weight(stmt)};
    code_if(&piece.code, expr_binary(EXPR_LESS, stmt->value, expr_integer(arms[half].value)),
            lower.code, upper.code);
    piece_absorb(&piece, lower, 1);
    piece_absorb(&piece, upper, 1);
    return piece_bound(splitter, piece, PIECE_WEIGHT);
}

static Piece switch_split(Splitter *splitter, const Stmt *stmt, const Scope *scope) {
    Arms arms = {0};
    for (const Case *each = stmt->cases; each; each = each->next) {
        Arm arm = {each->value, code_split(splitter, each->body, scope)};
        PUSH(arms, arm);
    }
    Piece otherwise = code_split(splitter, stmt->otherwise, scope);
    if (!arms.items || arms_fit(arms.items, arms.count))
        return switch_join(stmt, arms.items, arms.count, otherwise);
    qsort(arms.items, (size_t)arms.count, sizeof *arms.items, arm_compare);
    otherwise = piece_bound(splitter, otherwise, MOVE_WEIGHT);
    return switch_divide(splitter, stmt, arms.items, arms.count, otherwise.code, scope);
}

/* The block keeps the procedure, so that a back end can say where the code is from. */
static Piece call_inline(const Stmt *call, Piece body) {
    Stmt *block = stmt_open(STMT_BLOCK);
    block->procedure = call->procedure;
    block->body = body.code;
    return (Piece){{block, block}, body.weight, body.depth};
}

static Piece stmt_split(Splitter *splitter, const Stmt *stmt, const Scope *scope) {
    int inlined =
        stmt->kind == STMT_CALL ? pointer_map_get(&splitter->inlined, stmt->procedure) : 0;
    if (inlined)
        return call_inline(stmt, splitter->bodies[inlined - 1]);
    if (stmt->kind == STMT_SWITCH)
        return switch_split(splitter, stmt, scope);
    Stmt *copy = stmt_open(stmt->kind);
    *copy = *stmt;
    copy->next = NULL;
    for (const Scope *around = scope; stmt->target && around; around = around->outer)
        if (around->original == stmt->target)
            copy->target = around->copy;
    Scope inner = {stmt, copy, scope};
    Piece body = code_split(splitter, stmt->body, &inner);
    Piece otherwise = code_split(splitter, stmt->otherwise, &inner);
    copy->body = body.code;
    copy->otherwise = otherwise.code;
    Piece piece = {{copy, copy}, stmt_weight(stmt), 0};
    piece_absorb(&piece, body, 1);
    piece_absorb(&piece, otherwise, 1);
    return piece;
}

static Piece code_split(Splitter *splitter, Code code, const Scope *scope) {
    Piece done = {0}, open = {0};
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        piece_append(&open, stmt_split(splitter, stmt, scope));
        if (open.weight > PIECE_WEIGHT || open.depth > PIECE_DEPTH) {
            piece_append(&done, piece_outline(splitter, open));
            open = (Piece){0};
        }
    }
    piece_append(&done, open);
    return done;
}

static Piece body_split(Splitter *splitter, const char *name, Location at, Code body) {
    splitter->name = name;
    splitter->at = at;
    return code_split(splitter, body, NULL);
}

static void call_count(Stmt *stmt, void *context) {
    int *calls = context;
    if (stmt->kind == STMT_CALL)
        calls[stmt->procedure->number]++;
}

int *procedures_count_calls(const Model *model) {
    int *calls = NEW_ARRAY(int, model->procedures.count);
    model_walk_statements(model, call_count, calls);
    return calls;
}

static void procedures_split(Splitter *splitter, Model *model) {
    Model original = *model;
    const int *calls = procedures_count_calls(model);
    splitter->bodies = NEW_ARRAY(Piece, original.procedures.count);
    model->procedures = (Model){0}.procedures;
    EACH (procedure, original.procedures) {
        Piece body = body_split(splitter, procedure->name, procedure->at, procedure->body);
        splitter->bodies[procedure_at] = body;
        if (calls[procedure_at] == 1 && body.weight <= INLINED_WEIGHT) {
            *pointer_map_slot(&splitter->inlined, procedure) = procedure_at + 1;
            continue;
        }
        procedure->body = body.code;
        procedure->number = model->procedures.count;
        PUSH(model->procedures, procedure);
    }
}

static void long_loop_note(Stmt *stmt, void *context) {
    Model *model = context;
    if (stmt->may_run_long && model->long_step_cut == NONE)
        model->long_step_cut = model_add_fault(
            model, LURCH_CUT, stmt->at.line ? stmt->at : model->at,
            string_format("the loops of one step run past %d laps", LURCH_MOST_LAPS));
}

void model_split(Model *model) {
    model->long_step_cut = NONE;
    model_walk_statements(model, long_loop_note, model);
    Splitter splitter = {.model = model};
    procedures_split(&splitter, model);
    model->start = body_split(&splitter, "start", model->at, model->start).code;
    model->microstep = body_split(&splitter, "microstep", model->at, model->microstep).code;
    EACH (move, model->moves) {
        Piece body = body_split(&splitter, move.line, move.at, move.body);
        model->moves.items[move_at].body = piece_bound(&splitter, body, MOVE_WEIGHT).code;
    }
}
