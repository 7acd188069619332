/* Comparing the pieces in pairs would take quadratic time, and an AccessSet gives up on large code,
 * which would invent conflicts. So this notes for each variable which machines read it and which
 * write it, and a piece conflicts if it meets any machine but its own there. Only "none, this one,
 * or several" matters, so a set of machines is one number, and each procedure is walked twice
 * however often it is called. */
#include "model/conflict.h"

#include "model/effects.h"
#include "model/layout.h"
#include "model/walk.h"

/* A set of machines: one of these, or else the number of its only member, from 1. */
typedef int Machines;
enum { NO_MACHINE = 0, SEVERAL_MACHINES = -1 };

typedef struct {
    Machines *readers, *writers; /* by Variable.number */
    Machines tellers;            /* those that give moments, whose order an automaton can see */
    Machines *callers;           /* by Procedure.number: the machines that run it */
    Machines *opponents; /* by Procedure.number: those whose accesses conflict with its own */
    Machines current;    /* for the code being walked: its callers, or else its opponents */
} Users;

static void machines_add(Machines *set, Machines more) {
    if (more != NO_MACHINE)
        *set = *set == NO_MACHINE || *set == more ? more : SEVERAL_MACHINES;
}

static void read_collect(Expr *expr, void *context) {
    Accesses *all = context, reads = expr_reads(expr);
    EACH (read, reads)
        PUSH(*all, read);
}

static Accesses stmt_reads(const Stmt *stmt) {
    Accesses reads = {0};
    stmt_walk_expressions(stmt, read_collect, &reads);
    return reads;
}

static void users_note(Stmt *stmt, void *context) {
    Users *users = context;
    Accesses reads = stmt_reads(stmt);
    Access written;
    EACH (read, reads)
        if (variable_is_stable(read.variable))
            machines_add(&users->readers[read.variable->number], users->current);
    if (stmt_writes(stmt, &written) && variable_is_stable(written.variable))
        machines_add(&users->writers[written.variable->number], users->current);
    if (stmt->kind == STMT_MARK && stmt->mark == MARK_MOMENT)
        machines_add(&users->tellers, users->current);
    if (stmt->kind == STMT_CALL)
        machines_add(&users->callers[stmt->procedure->number], users->current);
}

static void opponents_collect(Stmt *stmt, void *context) {
    Users *users = context;
    Accesses reads = stmt_reads(stmt);
    Access written;
    EACH (read, reads)
        machines_add(&users->current, users->writers[read.variable->number]);
    if (stmt_writes(stmt, &written)) {
        machines_add(&users->current, users->readers[written.variable->number]);
        machines_add(&users->current, users->writers[written.variable->number]);
    }
    if (stmt->kind == STMT_MARK && stmt->mark == MARK_MOMENT)
        machines_add(&users->current, users->tellers);
    if (stmt->kind == STMT_CALL)
        machines_add(&users->current, users->opponents[stmt->procedure->number]);
}

static void code_note_users(Users *users, Code code, Machines callers) {
    users->current = callers;
    code_walk(code, users_note, users);
}

static Machines code_opponents(Users *users, Code code) {
    users->current = NO_MACHINE;
    code_walk(code, opponents_collect, users);
    return users->current;
}

bool *conflicts_find(const Model *model, const MachineCode *pieces, int count) {
    Users users = {.readers = NEW_ARRAY(Machines, model->variables.count),
                   .writers = NEW_ARRAY(Machines, model->variables.count),
                   .callers = NEW_ARRAY(Machines, model->procedures.count),
                   .opponents = NEW_ARRAY(Machines, model->procedures.count)};
    for (int i = 0; i < count; i++)
        code_note_users(&users, pieces[i].code, pieces[i].machine + 1);
    for (int number = model->procedures.count - 1; number >= 0; number--)
        code_note_users(&users, model->procedures.items[number]->body, users.callers[number]);
    EACH (procedure, model->procedures)
        users.opponents[procedure_at] = code_opponents(&users, procedure->body);
    bool *conflicts = NEW_ARRAY(bool, count);
    for (int i = 0; i < count; i++) {
        Machines opponents = code_opponents(&users, pieces[i].code);
        conflicts[i] = opponents != NO_MACHINE && opponents != pieces[i].machine + 1;
    }
    return conflicts;
}
