/* The lowering says "try this, and if it works, skip the rest" by leaving a block, which C can only
 * say with a goto. This pass copies the code from the inside out, and rewrites what it finds:
 *
 *     block { A; leave }                        becomes   A
 *     block { if (c) { A; leave } B }                     if (c) A else B
 *     if (c) { if (d) A }                                 if (c && d) A
 *     if (c) leave; if (d) leave                          if (c || d) leave
 *     switch (x) { case 1: A; case 2: B }                 if (x == 1) A else if (x == 2) B
 *     f = 0; if (c) { f = 1; A } if (!f) B                f = 0; if (c) { f = 1; A } else B
 *     x = 0; x = 3                                        x = 3
 *
 * The leaves that remain become `break`, `continue`, `return` or `goto` in c_statements.c. */
#include "emit/c_structure.h"

#include "emit/c_expr.h"

enum {
    MOST_CHAINED_CASES = 3,
    MOST_ADDED_LEVELS = 4, /* of nesting, beyond which a goto is easier to read */
    OVERWRITE_REACH = 8    /* how many statements ahead a second store is looked for */
};

/* A block or loop that is being copied, so that a leave can find the copy of its target. */
typedef struct Copying {
    const Stmt *original;
    Stmt *copy;
    const struct Copying *outer;
} Copying;

void code_remove_after(Code *code, Stmt *previous) {
    Stmt **link = previous ? &previous->next : &code->first;
    Stmt *removed = *link;
    *link = removed->next;
    removed->next = NULL;
    if (removed == code->last)
        code->last = previous;
}

Stmt *code_lone_if(Code code) {
    return code.first && code.first == code.last && code.first->kind == STMT_IF ? code.first : NULL;
}

/* Joined conditions stay small, so that none becomes a function. */
static bool can_join(const Expr *a, const Expr *b) {
    return a->size + b->size < C_SMALL_SIZE;
}

Expr *condition_negate(Expr *condition) {
    if (condition->size >= C_SMALL_SIZE ||
        (condition->kind != EXPR_AND && condition->kind != EXPR_OR))
        return expr_not(condition);
    Expr *a = condition_negate(condition->a), *b = condition_negate(condition->b);
    return condition->kind == EXPR_AND ? expr_or(a, b) : expr_and(a, b);
}

/* Moves the condition of a lone `if` in the body out into `condition`. */
static void conditions_join(Expr **condition, Code *body) {
    const Stmt *inner = code_lone_if(*body);
    if (inner && !inner->otherwise.first && can_join(*condition, inner->value)) {
        *condition = expr_and(*condition, inner->value);
        *body = inner->body;
    }
}

const Stmt *stmt_exit_target(const Stmt *stmt) {
    bool exits = stmt && stmt->kind == STMT_IF && !stmt->otherwise.first &&
                 stmt->body.first->kind == STMT_LEAVE;
    return exits ? stmt->body.first->target : NULL;
}

static void if_add(Code *code, Expr *condition, Code body, Code otherwise) {
    if (!body.first) {
        if (otherwise.first)
            if_add(code, condition_negate(condition), otherwise, body);
        return;
    }
    if (!otherwise.first)
        conditions_join(&condition, &body);
    Stmt *previous = code->last;
    if (previous && !otherwise.first && body.first->kind == STMT_LEAVE &&
        stmt_exit_target(previous) == body.first->target && can_join(previous->value, condition))
        previous->value = expr_or(previous->value, condition);
    else
        code_if(code, condition, body, otherwise);
}

/* The cases exclude each other. So with no default, a case whose own `if` fails may as well go on
 * to test the later cases, and that `if` can join the test for the case. */
static Code cases_chain(const Stmt *stmt, const Case *first) {
    if (!first)
        return stmt->otherwise;
    Code chain = {0}, body = first->body;
    Expr *condition = expr_is(stmt->value, first->value);
    if (!stmt->otherwise.first)
        conditions_join(&condition, &body);
    if_add(&chain, condition, body, cases_chain(stmt, first->next));
    return chain;
}

static void switch_add(Code *code, Stmt *stmt) {
    int count = 0;
    for (Case **link = &stmt->cases; *link;)
        if ((*link)->body.first || stmt->otherwise.first) {
            count++;
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
        }
    bool is_cheap = stmt->value->kind == EXPR_VARIABLE && stmt->value->size <= 2;
    if (count == 0 || (count <= MOST_CHAINED_CASES && is_cheap))
        code_append(code, cases_chain(stmt, stmt->cases));
    else
        code_append(code, (Code){stmt, stmt});
}

static bool always_leaves(Code code, const Stmt *block) {
    const Stmt *last = code.last;
    if (last && last->kind == STMT_IF)
        return always_leaves(last->body, block) && always_leaves(last->otherwise, block);
    return last && last->kind == STMT_LEAVE && last->target == block;
}

static bool one_branch_leaves(const Stmt *stmt, const Stmt *block) {
    return stmt->kind == STMT_IF &&
           always_leaves(stmt->body, block) != always_leaves(stmt->otherwise, block);
}

/* Moves what follows the `if` into its branch that does not leave. Returns the levels of nesting
 * that this adds, which is none where it makes an `else if`. */
static int rest_move(Code *code, Stmt *stmt, const Stmt *block) {
    Code *branch = always_leaves(stmt->body, block) ? &stmt->otherwise : &stmt->body;
    code_append(branch, (Code){stmt->next, code->last});
    stmt->next = NULL;
    code->last = stmt;
    bool chains = branch == &stmt->otherwise && stmt->body.first->kind != STMT_LEAVE &&
                  (code_lone_if(*branch) || one_branch_leaves(branch->first, block));
    return !chains;
}

/* Removes what leaves of the block it can, from code whose end is also the end of the block. */
static void leaves_remove(Code *code, const Stmt *block, int spare_levels) {
    Stmt *previous = NULL, *last = code->first;
    if (!last)
        return;
    for (; last->next; previous = last, last = last->next)
        if (spare_levels > 0 && one_branch_leaves(last, block)) {
            spare_levels -= rest_move(code, last, block);
            break;
        }
    if (last->kind == STMT_LOOP)
        return;
    leaves_remove(&last->body, block, spare_levels);
    leaves_remove(&last->otherwise, block, spare_levels);
    for (Case *each = last->cases; each; each = each->next)
        leaves_remove(&each->body, block, spare_levels);
    if (last->kind == STMT_IF || last->kind == STMT_SWITCH || last->target == block)
        code_remove_after(code, previous);
    if (last->kind == STMT_IF)
        if_add(code, last->value, last->body, last->otherwise);
    if (last->kind == STMT_SWITCH)
        switch_add(code, last);
}

/* Counts the statements in some code that leave one block, or that write one variable. */
typedef struct {
    const void *subject;
    int count;
} Mentions;

static void mention_count(Stmt *stmt, void *context) {
    Mentions *mentions = context;
    mentions->count += stmt->target == mentions->subject || stmt->variable == mentions->subject;
}

static int mentions_of(Code code, const void *subject) {
    Mentions mentions = {subject, 0};
    code_walk(code, mention_count, &mentions);
    return mentions.count;
}

static bool sets(const Stmt *stmt, const Variable *flag, int value) {
    return stmt && stmt->kind == STMT_ASSIGN && stmt->variable == flag && !stmt->index &&
           expr_always(stmt->value, value);
}

static Stmt *comments_skip(Stmt *stmt) {
    while (stmt && stmt_is_comment(stmt))
        stmt = stmt->next;
    return stmt;
}

/* The empty last `else` of a chain of ifs, if each of its other branches sets the flag for good. */
static Code *unflagged_branch(Stmt *chain, const Variable *flag) {
    if (!chain || chain->kind != STMT_IF || !sets(chain->body.first, flag, 1) ||
        mentions_of(chain->body, flag) > 1)
        return NULL;
    return chain->otherwise.first ? unflagged_branch(code_lone_if(chain->otherwise), flag)
                                  : &chain->otherwise;
}

static bool tests_unset(const Stmt *stmt, Variable *flag) {
    return stmt && stmt->kind == STMT_IF && !stmt->otherwise.first &&
           c_expressions_match(stmt->value, expr_not(expr_variable(flag)));
}

/* `clear` may be the first statement of `f = 0; if (c) { f = 1; A } if (!f) B`, or of the same
 * without its first `if`. */
static void flag_test_merge(Code *code, Stmt *clear, const bool *is_local) {
    Variable *flag = clear->variable;
    if (!sets(clear, flag, 0) || !is_local[flag->number])
        return;
    Stmt *chain = comments_skip(clear->next);
    Code *branch = unflagged_branch(chain, flag);
    if (branch && tests_unset(chain->next, flag)) {
        *branch = chain->next->body;
        code_remove_after(code, chain);
    } else if (tests_unset(clear->next, flag)) {
        Code taken = clear->next->body, rest = {clear->next->next, code->last};
        clear->next = NULL;
        code->last = clear;
        code_append(code, taken);
        code_append(code, rest);
    }
}

static bool may_read(const Expr *expr, const Variable *variable) {
    return expr && (expr->size > C_SMALL_SIZE || expr->variable == variable ||
                    may_read(expr->a, variable) || may_read(expr->b, variable) ||
                    may_read(expr->c, variable));
}

/* Whether the statement always goes on to the next, and does no more than its own fields say. */
static bool is_straight(const Stmt *stmt) {
    return stmt && (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_FILL ||
                    stmt->kind == STMT_MARK || stmt_is_comment(stmt));
}

static bool is_overwritten(const Stmt *store) {
    const Stmt *later = store->next;
    for (int count = 0; count < OVERWRITE_REACH && is_straight(later); count++) {
        if (may_read(later->index, store->variable) || may_read(later->value, store->variable))
            return false;
        if (later->variable == store->variable && c_expressions_match(store->index, later->index))
            return true;
        if (later->variable && may_read(store->index, later->variable))
            return false;
        later = later->next;
    }
    return false;
}

static void sequence_tidy(Code *code, const bool *is_local) {
    Stmt *previous = NULL;
    for (Stmt *stmt = code->first; stmt; stmt = previous ? previous->next : code->first) {
        flag_test_merge(code, stmt, is_local);
        if (!comments_skip(stmt) || (stmt->kind == STMT_ASSIGN && is_overwritten(stmt)))
            code_remove_after(code, previous);
        else
            previous = stmt;
    }
}

static void coverage_find(Stmt *stmt, void *found) {
    if (stmt->kind == STMT_MARK && (stmt->mark == MARK_FIRED || stmt->mark == MARK_ENTERED))
        *(bool *)found = true;
}

/* Code that names a transition or a state needs no comment to say where it is from. */
static void comment_add(Code *code, const Stmt *block) {
    bool names_itself = false;
    code_walk(block->body, coverage_find, &names_itself);
    if (!names_itself)
        code_add(code, STMT_BLOCK)->procedure = block->procedure;
}

static void block_add(Code *code, Stmt *block) {
    if (block->procedure)
        comment_add(code, block);
    block->procedure = NULL;
    if (block->left) {
        leaves_remove(&block->body, block, MOST_ADDED_LEVELS);
        block->left = mentions_of(block->body, block) > 0;
    }
    code_close(code, block);
}

static Stmt *target_find(const Copying *around, const Stmt *original) {
    while (around && around->original != original)
        around = around->outer;
    REQUIRE(around);
    return around->copy;
}

static Code code_copy(Code code, const bool *is_local, const Copying *around);

static Stmt *stmt_copy(const Stmt *stmt, const bool *is_local, const Copying *around) {
    Stmt *copy = stmt_open(stmt->kind);
    Copying inner = {stmt, copy, around};
    *copy = *stmt;
    copy->next = NULL;
    copy->target = stmt->target ? target_find(around, stmt->target) : NULL;
    copy->body = code_copy(stmt->body, is_local, &inner);
    copy->otherwise = code_copy(stmt->otherwise, is_local, &inner);
    for (Case **link = &copy->cases; *link; link = &(*link)->next) {
        Case *own = NEW(Case);
        *own = (Case){(*link)->value, code_copy((*link)->body, is_local, &inner), (*link)->next};
        *link = own;
    }
    return copy;
}

static Code code_copy(Code code, const bool *is_local, const Copying *around) {
    Code result = {0};
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        Stmt *copy = stmt_copy(stmt, is_local, around);
        switch (copy->kind) {
        case STMT_IF: if_add(&result, copy->value, copy->body, copy->otherwise); break;
        case STMT_SWITCH: switch_add(&result, copy); break;
        case STMT_BLOCK: block_add(&result, copy); break;
        case STMT_ASSIGN:
        case STMT_FILL:
        case STMT_LOOP:
        case STMT_LEAVE:
        case STMT_CALL:
        case STMT_CHOOSE:
        case STMT_FAULT:
        case STMT_HOST:
        case STMT_MARK: code_append(&result, (Code){copy, copy}); break;
        }
    }
    sequence_tidy(&result, is_local);
    return result;
}

Code code_structure(Code code, const bool *is_local) {
    return code_copy(code, is_local, NULL);
}

void code_drop_initial_stores(Code *code) {
    PointerMap changed = {0};
    Stmt *previous = NULL;
    for (Stmt *stmt = code->first; is_straight(stmt);
         stmt = previous ? previous->next : code->first) {
        const Variable *variable = stmt->variable;
        if (variable && variable->role != ROLE_SCRATCH && !pointer_map_get(&changed, variable) &&
            expr_always(stmt->value, variable->initial)) {
            code_remove_after(code, previous);
            continue;
        }
        if (variable)
            *pointer_map_slot(&changed, variable) = true;
        previous = stmt;
    }
}
