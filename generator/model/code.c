/* The constructors of statements. They drop what cannot run or cannot change anything, such as the
 * untaken branch of a constant condition, so that their callers need not test for that. */
#include "model/code.h"

Stmt *stmt_open(StmtKind kind) {
    Stmt *stmt = arena_alloc(&code_arena, sizeof *stmt);
    stmt->kind = kind;
    return stmt;
}

static bool code_ends_in_leave(const Code *code) {
    return code->last && code->last->kind == STMT_LEAVE;
}

void code_append(Code *code, Code more) {
    if (!more.first || code_ends_in_leave(code))
        return;
    *(code->last ? &code->last->next : &code->first) = more.first;
    code->last = more.last;
}

Stmt *code_add(Code *code, StmtKind kind) {
    Stmt *stmt = stmt_open(kind);
    code_append(code, (Code){stmt, stmt});
    return stmt;
}

void code_assign_element(Code *code, Variable *variable, Expr *index, Expr *value) {
    if (!variable->real && variable->low == variable->high)
        return;
    if (index && (index->high < 0 || index->low >= variable->length))
        return;
    if (!index && value->kind == EXPR_VARIABLE && value->variable == variable)
        return;
    Stmt *stmt = code_add(code, STMT_ASSIGN);
    stmt->variable = variable;
    stmt->index = index;
    stmt->value =
        variable->real ? expr_to_real(value) : expr_within(value, variable->low, variable->high);
}

void code_assign(Code *code, Variable *variable, Expr *value) {
    code_assign_element(code, variable, NULL, value);
}

void code_set(Code *code, Variable *variable, int64_t value) {
    code_assign(code, variable, expr_integer(value));
}

void code_change_by(Code *code, Variable *variable, int64_t change) {
    code_assign(code, variable, expr_plus(expr_variable(variable), change));
}

void code_reset(Code *code, Variable *variable) {
    if (!variable->length) {
        code_set(code, variable, variable->initial);
    } else if (variable->real || variable->low != variable->high) {
        Stmt *stmt = code_add(code, STMT_FILL);
        stmt->variable = variable;
        stmt->value = variable->real ? expr_real(0) : expr_integer(variable->initial);
    }
}

void code_if(Code *code, Expr *condition, Code body, Code otherwise) {
    if (expr_is_constant(condition)) {
        code_append(code, condition->low ? body : otherwise);
    } else if (body.first) {
        Stmt *stmt = code_add(code, STMT_IF);
        stmt->value = condition;
        stmt->body = body;
        stmt->otherwise = otherwise;
    } else if (otherwise.first) {
        code_if(code, expr_not(condition), otherwise, body);
    }
}

void code_when(Code *code, Expr *condition, Code body) {
    code_if(code, condition, body, (Code){0});
}

void code_call(Code *code, Procedure *procedure) {
    if (procedure && procedure->body.first)
        code_add(code, STMT_CALL)->procedure = procedure;
}

void code_fault(Code *code, int fault) {
    code_add(code, STMT_FAULT)->number = fault;
}

void code_fault_when(Code *code, Expr *condition, int fault) {
    Code body = {0};
    code_fault(&body, fault);
    code_when(code, condition, body);
}

Stmt *code_mark(Code *code, Mark mark, int number) {
    Stmt *stmt = code_add(code, STMT_MARK);
    stmt->mark = mark;
    stmt->number = number;
    return stmt;
}

Stmt *code_choose(Code *code, Variable *variable, int choice, Expr *count) {
    Stmt *stmt = code_add(code, STMT_CHOOSE);
    stmt->variable = variable;
    stmt->number = choice;
    stmt->value = count;
    return stmt;
}

Stmt *stmt_switch(Expr *value) {
    Stmt *stmt = stmt_open(STMT_SWITCH);
    stmt->value = value;
    return stmt;
}

/* Each case goes to the front of the list, and switch_close puts them back in order. */
void stmt_add_case(Stmt *stmt, int64_t value, Code body) {
    if (value < stmt->value->low || value > stmt->value->high)
        return;
    Case *added = arena_alloc(&code_arena, sizeof *added);
    *added = (Case){value, body, stmt->cases};
    stmt->cases = added;
}

void code_leave(Code *code, Stmt *target) {
    code_add(code, STMT_LEAVE)->target = target;
    target->left = true;
}

void code_leave_when(Code *code, Expr *condition, Stmt *target) {
    if (expr_always(condition, 0))
        return;
    Code body = {0};
    code_leave(&body, target);
    code_when(code, condition, body);
}

static void switch_close(Code *code, Stmt *stmt) {
    Case *ordered = NULL;
    for (Case *each = stmt->cases, *next; each; each = next) {
        next = each->next;
        if (each->body.first || stmt->otherwise.first) {
            each->next = ordered;
            ordered = each;
        }
    }
    stmt->cases = ordered;
    if (!ordered)
        code_append(code, stmt->otherwise);
    else if (!ordered->next)
        code_if(code, expr_is(stmt->value, ordered->value), ordered->body, stmt->otherwise);
    else
        code_append(code, (Code){stmt, stmt});
}

void code_close(Code *code, Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_SWITCH: switch_close(code, stmt); break;
    case STMT_BLOCK: code_append(code, stmt->left ? (Code){stmt, stmt} : stmt->body); break;
    case STMT_LOOP: code_append(code, (Code){stmt, stmt}); break;
    case STMT_ASSIGN:
    case STMT_FILL:
    case STMT_IF:
    case STMT_LEAVE:
    case STMT_CALL:
    case STMT_CHOOSE:
    case STMT_FAULT:
    case STMT_HOST:
    case STMT_MARK: UNEXPECTED_KIND();
    }
}

void code_walk(Code code, void (*visit)(Stmt *stmt, void *context), void *context) {
    for (Stmt *stmt = code.first; stmt; stmt = stmt->next) {
        visit(stmt, context);
        code_walk(stmt->body, visit, context);
        for (Case *each = stmt->cases; each; each = each->next)
            code_walk(each->body, visit, context);
        code_walk(stmt->otherwise, visit, context);
    }
}
