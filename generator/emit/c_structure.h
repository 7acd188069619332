/* Reshapes code as a person would write it in C, without changing what it does. */
#ifndef EMIT_C_STRUCTURE_H
#define EMIT_C_STRUCTURE_H

#include "model/model.h"

/* Returns a copy, which the caller may change. `is_local` says, for each variable, that no
 * procedure that the code calls can change it behind the code's back.
 *
 * In the copy, a STMT_BLOCK is either one that a STMT_LEAVE targets, or else a comment. */
Code code_structure(Code code, const bool *is_local);

/* A comment is an empty block. Its `procedure` says where the code after it came from. */
static inline bool stmt_is_comment(const Stmt *stmt) {
    return stmt->kind == STMT_BLOCK && !stmt->left;
}

/* The code's only statement if that is a STMT_IF, or else NULL. */
Stmt *code_lone_if(Code code);
/* The block or loop that a statement leaves, if it is just `if (c) leave`. It may be NULL. */
const Stmt *stmt_exit_target(const Stmt *stmt);

/* Takes the statement after `previous` out of the code, or the first one if that is NULL. */
void code_remove_after(Code *code, Stmt *previous);

/* The opposite of a condition, with a `!` only where nothing plainer says it. */
Expr *condition_negate(Expr *condition);

/* For code that starts in the initial state: removes its first stores of initial values. */
void code_drop_initial_stores(Code *code);

#endif
