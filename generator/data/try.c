/* An error inside `try` raises no event. It leaves a block, and the `catch` is the code after that
 * block, which the normal path jumps over.
 *
 * `finally` is lowered once. Every way out of the code before it is led to it, with a number in a
 * variable that says which way that was. After it, that number decides how to go on: by `break`,
 * `continue` or `return`, or by raising one of the errors again. */
#include "data/try.h"

#include "data/evaluate.h"
#include "data/pass.h"
#include "data/statement.h"
#include "data/temporary.h"

/* The ways out. The errors have the numbers after these. */
enum { EXIT_NORMAL, EXIT_CONTINUE, EXIT_BREAK, EXIT_RETURN, EXIT_KINDS };

/* The slot for what is thrown to this `catch` or `finally` block. */
static Slot *thrown_slot(const Scope *scope, const Node *block) {
    TABLE(Slot *, slots, UNTIL_RESTART);
    return MEMOIZED(slots, KEY(block, scope->datamodel, scope->frame),
                    local_new(scope->datamodel, "thrown", block->at));
}

static bool catch_lower(Scope *scope, Node *node) {
    Handler handler = {.block = stmt_open(STMT_BLOCK),
                       .thrown = node->name ? thrown_slot(scope, node->b) : NULL,
                       .catches = true};
    Stmt *whole = stmt_open(STMT_BLOCK);
    Scope trying = scope_branch(scope, &handler.block->body, expr_integer(1));
    Scope catching = scope_branch(scope, &whole->body, expr_integer(1));
    trying.handler = &handler;
    bool try_ends = statement_lower(&trying, node->a), catch_ends = false;
    if (handler.block->left)
        code_leave(trying.code, whole);
    code_close(catching.code, handler.block);
    if (handler.block->left) {
        if (handler.thrown)
            temporary_add(&catching, node->name, slot_load(handler.thrown, NULL));
        catch_ends = statement_lower(&catching, node->b);
    }
    code_close(scope->code, whole);
    if (try_ends != catch_ends)
        scope->facts = try_ends ? trying.facts : catching.facts;
    return try_ends || catch_ends;
}

static Stmt **jump_target(Scope *scope, int way) {
    return way == EXIT_CONTINUE ? &scope->continue_to
           : way == EXIT_BREAK  ? &scope->break_to
                                : &scope->return_to;
}

typedef struct {
    Handler handler;
    bool taken[EXIT_KINDS]; /* whether each way out can be */
    Value result; /* of a `return` that waits, which another in the `finally` may overwrite */
} Exits;

/* Lowers the `try` and the `catch`. Each way out of them records its number in `exit`, and then
 * goes to their end, where the `finally` will follow. */
static Exits protected_lower(const Scope *scope, Node *node) {
    const Handler *outer = scope->handler;
    Exits exits = {
        .handler = {.block = stmt_open(STMT_BLOCK),
                    .thrown = outer && outer->thrown ? thrown_slot(scope, node->c) : NULL,
                    .catches = outer && outer->catches,
                    .exit = pass_variable("exit", ROLE_SCRATCH, 0, EXIT_KINDS - 1)}};
    Stmt *whole = exits.handler.block;
    Scope inner = scope_branch(scope, &whole->body, expr_integer(1));
    inner.handler = &exits.handler;
    for (int way = EXIT_CONTINUE; way < EXIT_KINDS; way++)
        *jump_target(&inner, way) = stmt_open(STMT_BLOCK);
    code_set(scope->code, exits.handler.exit, EXIT_NORMAL);
    exits.taken[EXIT_NORMAL] =
        node->b ? catch_lower(&inner, node) : statement_lower(&inner, node->a);
    for (int way = EXIT_CONTINUE; way < EXIT_KINDS; way++) {
        Stmt *landing = *jump_target(&inner, way);
        exits.taken[way] = landing->left;
        if (!landing->left)
            continue;
        code_leave(&whole->body, whole);
        landing->body = whole->body;
        whole->body = (Code){0};
        code_close(&whole->body, landing);
        code_set(&whole->body, exits.handler.exit, way);
        if (way == EXIT_RETURN)
            exits.result = value_snapshot(&whole->body, slot_load(scope->frame->result, NULL));
    }
    code_close(scope->code, whole);
    return exits;
}

static void exits_resume(Scope *scope, const Exits *exits) {
    const Handler *handler = &exits->handler;
    Expr *taken = expr_variable(handler->exit);
    for (int way = EXIT_CONTINUE; way < EXIT_KINDS; way++) {
        Code jump = {0};
        if (!exits->taken[way])
            continue;
        if (way == EXIT_RETURN)
            slot_store(&jump, scope->frame->result, NULL, exits->result);
        code_leave(&jump, *jump_target(scope, way));
        code_when(scope->code, expr_is(taken, way), jump);
    }
    Value thrown = handler->thrown ? slot_load(handler->thrown, NULL) : value_unknown();
    EACH (error, handler->errors)
        scope_throw_value(scope, expr_is(taken, EXIT_KINDS + error_at), thrown, error);
}

static bool finally_lower(Scope *scope, Node *node) {
    Exits exits = protected_lower(scope, node);
    if (!statement_lower(scope, node->c))
        return false;
    exits_resume(scope, &exits);
    return exits.taken[EXIT_NORMAL];
}

bool try_lower(Scope *scope, Node *node) {
    Scope inner = scope_with_locals(scope, node);
    bool ends = node->c ? finally_lower(&inner, node) : catch_lower(&inner, node);
    scope->facts = inner.facts;
    return ends;
}

/* `new Error('text')`, which the parser leaves opaque, though it can change nothing. */
static bool is_new_error(const Scope *scope, const Node *node) {
    const char *name =
        node->kind == NODE_OPAQUE && node->names.count == 1 ? node->names.items[0] : NULL;
    return string_among(name, "Error RangeError TypeError") && !scope_find(scope, name) &&
           string_starts(node->text, "new ");
}

void throw_lower(Scope *scope, Node *node) {
    const Handler *handler = scope->handler;
    Value thrown = value_unknown();
    if (!is_new_error(scope, node->a)) {
        if (handler && handler->thrown)
            thrown = evaluate(scope, node->a);
        else
            evaluate_logged(scope, node->a);
    }
    scope_throw_value(scope, expr_integer(1), thrown, (Remark){node->at, node->text});
}
