/* Statements map onto the model's own: `break`, `continue` and `return` leave a block. Every loop
 * counts its iterations, and cuts the path if it does not end. */
#include "data/statement.h"

#include "data/condition.h"
#include "data/declaration.h"
#include "data/evaluate.h"
#include "data/for_each.h"
#include "data/guess.h"
#include "data/host.h"
#include "data/host_output.h"
#include "data/name.h"
#include "data/pass.h"
#include "data/random.h"
#include "data/temporary.h"
#include "data/throwing.h"
#include "data/try.h"

enum { MOST_ITERATIONS = 100000, MOST_REDRAWS = 2 };

void statement_skip(const Scope *scope, const Node *opaque) {
    name_escape_mentions(scope, opaque, true);
    if (name_is_volatile(scope, opaque))
        guesses_forget_calls(scope);
    pass_skipped(opaque->at, opaque->text);
    host_output_skipped(scope, opaque);
    scope_act_on_host(scope);
    throwing_guess(scope, opaque);
}

static bool block_lower(Scope *scope, const Node *block) {
    EACH (item, block->items)
        if (!statement_lower(scope, item))
            return false;
    return true;
}

static bool branch_lower(Scope *branch, Expr *taken, Node *body) {
    return !expr_always(taken, 0) && (!body || statement_lower(branch, body));
}

/* Where only one branch reaches its end, what is known there holds after the `if` too. */
static bool if_lower(Scope *scope, Node *node) {
    Expr *condition = condition_evaluate(scope, node->a);
    Code yes = {0}, no = {0};
    Scope taken = scope_branch(scope, &yes, condition);
    Scope passed = scope_branch(scope, &no, expr_not(condition));
    bool yes_ends = branch_lower(&taken, condition, node->b);
    bool no_ends = branch_lower(&passed, expr_not(condition), node->c);
    code_if(scope->code, condition, yes, no);
    if (yes_ends != no_ends)
        scope->facts = yes_ends ? taken.facts : passed.facts;
    return yes_ends || no_ends;
}

static void choice_search(Stmt *stmt, void *found) {
    *(bool *)found |= stmt->kind == STMT_CHOOSE;
}

static void chance_search(Stmt *stmt, void *found) {
    *(bool *)found |= stmt->kind == STMT_CHOOSE && pass.model->choices.items[stmt->number].chance;
}

/* Whether the loop's body is only `x = ...`, with no x on the right. */
static bool loop_only_assigns(const Node *loop) {
    const Node *body = loop->b;
    if (body->kind == NODE_BLOCK && body->items.count == 1)
        body = body->items.items[0];
    return body->kind == NODE_ASSIGN && body->op == OPERATOR_NONE && body->a->kind == NODE_NAME &&
           !node_contains_named(body->b, NODE_NAME, body->a->name);
}

/* A flag for pass_learn: the loop draws a random number again until it likes it. Any lap can give
 * every outcome, so it is cut short. */
static bool *loop_redraws(const Scope *scope, const Node *loop) {
    TABLE(bool, redrawing, UNTIL_RESTART);
    return RECORD(redrawing, KEY(loop, scope->datamodel));
}

/* A flag for pass_learn: a guess or chance decides when the loop ends. */
static bool *loop_is_guessed(const Scope *scope, const Node *loop) {
    TABLE(bool, guessed, UNTIL_RESTART);
    return RECORD(guessed, KEY(loop, scope->datamodel));
}

/* Leaves the loop unless its test holds, and returns the scope of what follows. */
static Scope loop_test(Scope *scope, Node *node, Stmt *loop) {
    Code *outer = scope->code, test = {0};
    bool guessed = false;
    scope->code = &test;
    Expr *goes_on = node->a ? condition_evaluate(scope, node->a) : expr_integer(1);
    scope->code = outer;
    code_walk(test, choice_search, &guessed);
    if (guessed)
        pass_learn(loop_is_guessed(scope, node));
    code_append(outer, test);
    code_leave_when(outer, expr_not(goes_on), loop);
    return scope_branch(scope, outer, goes_on);
}

void loop_skip(Scope *scope, Node *node) {
    name_escape_code(scope, node);
    pass_skipped(node->at, node->text);
    host_output_skipped(scope, node);
    scope_act_on_host(scope);
    throwing_guess(scope, node);
    if (scope->frame && node_contains(node, NODE_RETURN)) {
        Node returns = {.kind = NODE_OPAQUE,
                        .at = node->at,
                        .text = string_format("the loop on line %d returns", node->at.line)};
        Scope guessing = *scope;
        guessing.in_loop = true;
        slot_make_unknown(scope->frame->result);
        code_leave_when(scope->code, guess_truth(&guessing, &returns), scope->return_to);
    }
}

/* A loop that counts nothing has outcomes without end, if it draws random numbers or tries again
 * after an error that is guessed. */
static void loop_note_chance(const Scope *scope, Node *loop, Code body) {
    bool draws = false;
    if (!loop->c && !node_contains(loop, NODE_UPDATE))
        code_walk(body, node_contains(loop, NODE_TRY) ? choice_search : chance_search, &draws);
    if (draws)
        pass_learn(loop_only_assigns(loop) ? loop_redraws(scope, loop)
                                           : loop_is_guessed(scope, loop));
}

static void loop_lower(Scope *scope, Node *node) {
    if (*loop_is_guessed(scope, node)) {
        loop_skip(scope, node);
        return;
    }
    int most = *loop_redraws(scope, node) ? MOST_REDRAWS : MOST_ITERATIONS;
    Variable *iterations = pass_variable("laps", ROLE_SCRATCH, 0, most);
    Stmt *loop = stmt_open(STMT_LOOP), *iteration = stmt_open(STMT_BLOCK);
    loop->may_run_long = true;
    Scope rest = scope_loop(scope, loop);
    code_set(scope->code, iterations, 0);
    code_fault_when(rest.code, expr_is(expr_variable(iterations), most),
                    pass_cut(node->at, string_format("a loop runs past %d laps", most)));
    code_change_by(rest.code, iterations, 1);
    if (!node->postfix)
        rest = loop_test(&rest, node, loop);
    Scope body = scope_branch(&rest, &iteration->body, expr_integer(1));
    body.break_to = loop;
    body.continue_to = iteration;
    statement_lower(&body, node->b);
    loop_note_chance(scope, node, iteration->body);
    code_close(rest.code, iteration);
    if (node->c)
        evaluate(&rest, node->c);
    if (node->postfix)
        loop_test(&rest, node, loop);
    code_close(scope->code, loop);
}

static Expr *case_matches(Scope *scope, Value subject, Node *switched, Node *label) {
    Value value = evaluate(scope, label);
    Value same = evaluate_operator(scope, OPERATOR_SAME, subject, value, label->at);
    Node test = {
        .kind = NODE_BINARY, .op = OPERATOR_SAME, .at = label->at, .a = switched, .b = label};
    return same.type.unknown ? guess_truth(scope, &test) : value_truth(same);
}

/* Finds the case to start at, and then runs each case from there on. */
static void switch_lower(Scope *scope, Node *node) {
    Value subject = value_snapshot(scope->code, evaluate(scope, node->a));
    Variable *start = pass_variable("case", ROLE_SCRATCH, 0, node->items.count);
    Stmt *search = stmt_open(STMT_BLOCK), *cases = stmt_open(STMT_BLOCK);
    Scope searching = scope_branch(scope, &search->body, expr_integer(1));
    int otherwise = node->items.count;
    EACH (each, node->items) {
        if (!each->a) {
            otherwise = each_at;
            continue;
        }
        Expr *matches = case_matches(&searching, subject, node->a, each->a);
        code_set(searching.code, start, each_at);
        code_leave_when(searching.code, matches, search);
    }
    code_set(searching.code, start, otherwise);
    code_close(scope->code, search);
    EACH (each, node->items) {
        Code code = {0};
        Scope body = scope_branch(scope, &code, expr_integer(1));
        body.break_to = cases;
        if (each->b)
            statement_lower(&body, each->b);
        code_when(&cases->body,
                  expr_binary(EXPR_LESS_EQUAL, expr_variable(start), expr_integer(each_at)), code);
    }
    code_close(scope->code, cases);
}

static void jump_lower(Scope *scope, Node *node) {
    Stmt *target = node->kind == NODE_BREAK      ? scope->break_to
                   : node->kind == NODE_CONTINUE ? scope->continue_to
                                                 : scope->return_to;
    if (!target) {
        scope_throw(scope, node->at, string_format("'%s' has nowhere to go", node->text));
        return;
    }
    if (node->kind == NODE_RETURN) {
        Value result = node->a ? evaluate(scope, node->a) : value_undefined();
        slot_store(scope->code, scope->frame->result, NULL, result);
    }
    code_leave(scope->code, target);
}

static void declaration_lower(Scope *scope, Node *node) {
    Slot *slot = scope_find(scope, node->name);
    if (node->a && slot)
        scope_store(scope, slot, NULL, random_evaluate_for(scope, slot, node->a), node->at);
    else if (node->a && name_is_system(node->name))
        name_store_undeclared(scope, node);
}

/* Some code generators write a call of the host as a bare name, without parentheses. */
static void expression_lower(Scope *scope, Node *node) {
    bool bare = node->kind == NODE_NAME || node->kind == NODE_MEMBER;
    const HostSymbol *symbol = bare ? host_symbol(scope, node) : NULL;
    if (symbol && symbol->sort == HOST_FUNCTION) {
        Node *call = NEW(Node);
        *call = (Node){.kind = NODE_CALL, .at = node->at, .text = node->text, .a = node};
        host_function_call(scope, call, symbol);
    } else if (node->kind == NODE_ASSIGN && node->op == OPERATOR_NONE &&
               node->a->kind == NODE_NAME && random_is_drawn_by(scope, node->b)) {
        assignment_store(scope, node->a,
                         random_evaluate_for(scope, name_slot(scope, node->a), node->b));
    } else if (evaluate(scope, node).type.unknown && bare) {
        pass_skipped(node->at, node->text);
        scope_call_host(scope, node, &(Values){0});
    }
}

bool statement_lower(Scope *scope, Node *node) {
    switch (node->kind) {
    case NODE_BLOCK: return block_lower(scope, node);
    case NODE_IF: return if_lower(scope, node);
    case NODE_DECLARE: declaration_lower(scope, node); return true;
    case NODE_LOOP: loop_lower(scope, node); return true;
    case NODE_EACH: for_each_lower(scope, node); return true;
    case NODE_TRY: return try_lower(scope, node);
    case NODE_BIND: return bind_lower(scope, node);
    case NODE_SWITCH: switch_lower(scope, node); return true;
    case NODE_OPAQUE: statement_skip(scope, node); return true;
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN: jump_lower(scope, node); return false;
    case NODE_THROW: throw_lower(scope, node); return false;
    case NODE_CONSTANT:
    case NODE_NAME:
    case NODE_IN_STATE:
    case NODE_ARRAY:
    case NODE_OBJECT:
    case NODE_MEMBER:
    case NODE_CALL:
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_CHOICE:
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_FUNCTION:
    case NODE_DOCUMENT:
    case NODE_INVALID: expression_lower(scope, node); return true;
    case NODE_CASE: break;
    }
    fail_internal(__FILE__, __LINE__, "a case stands outside its switch");
}

void script_lower(Scope *scope, Node *script, bool at_start) {
    Slots hoisted = declarations_hoist(scope, script);
    scope->strict = body_is_strict(script);
    statement_lower(scope, script);
    scope->strict = false;
    EACH (slot, hoisted)
        slot->exists = at_start;
}
