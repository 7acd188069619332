/* Flattening copies the code. Each call is replaced by the procedure's body, and each fill by
 * assignments or a loop. An assignment to a narrowed variable first tests its new bound. */
#include "export/flatten.h"

#include "model/walk.h"

enum { MOST_SIZE = 20000000, LONGEST_PLAIN_FILL = 4 };
/* SPIN has one table of 2048 for the statements of a d_step and the exits of all those before it,
 * and another of 64 for its nesting. */
enum { D_STEP_SIZE = 1200, D_STEP_DEPTH = 50 };

/* A block or loop that is being copied. */
typedef struct Copy {
    const Stmt *original;
    Stmt *flat;
    struct Copy *outer;
} Copy;

static void variable_narrow(Flattener *flattener, Variable *variable) {
    if (variable->low >= -INT32_MAX && variable->high <= INT32_MAX)
        return;
    if (variable->table || variable->initial < -EXPORT_INTEGER_LIMIT ||
        variable->initial > EXPORT_INTEGER_LIMIT)
        task_refuse_range(flattener->task, expr_variable(variable), variable->at,
                          "an integer of more than 32 bits");
    variable->low = variable->low < -EXPORT_INTEGER_LIMIT ? -EXPORT_INTEGER_LIMIT : variable->low;
    variable->high = variable->high > EXPORT_INTEGER_LIMIT ? EXPORT_INTEGER_LIMIT : variable->high;
    const char *message = string_format("'%s' outgrows this export", variable->name);
    *pointer_map_slot(&flattener->bounded, variable) =
        1 + model_add_fault(flattener->task->model, RULE_EXPORT_BOUND, variable->at, message);
}

Flattener *flattener_new(const Task *task) {
    Flattener *flattener = NEW(Flattener);
    flattener->task = task;
    int longest = 1;
    EACH (variable, task->model->variables) {
        variable_narrow(flattener, variable);
        longest = variable->length > longest ? variable->length : longest;
    }
    flattener->ended = model_add_variable(task->model, "path ended", ROLE_HIDDEN, 0, 1);
    flattener->element = model_add_variable(task->model, "element", ROLE_SCRATCH, 0, longest);
    return flattener;
}

static void size_add(Flattener *flattener, int size) {
    if ((flattener->size += size) > MOST_SIZE)
        fail_at(flattener->at.line ? flattener->at : flattener->task->model->at,
                "Promela has no procedures, and without them this model is too large to write");
}

static Expr *read_narrow(Expr *read, Expr *index, void *context) {
    const Flattener *flattener = context;
    bool same = index == read->a && !pointer_map_get(&flattener->bounded, read->variable);
    return same ? read : expr_element(read->variable, index);
}

static bool fits_int(const Expr *expr) {
    return !expr || (expr->low >= -INT32_MAX && expr->high <= INT32_MAX && fits_int(expr->a) &&
                     fits_int(expr->b) && fits_int(expr->c));
}

Expr *flatten_expr(Flattener *flattener, Expr *expr) {
    Expr *flat = expr_substitute(expr, read_narrow, flattener);
    size_add(flattener, flat ? flat->size : 0);
    if (!fits_int(flat))
        task_refuse_range(flattener->task, flat, flattener->at, "arithmetic that may pass 32 bits");
    return flat;
}

void code_count_up(Code *code, Variable *counter, Expr *count, Code body) {
    Stmt *loop = stmt_open(STMT_LOOP);
    code_set(code, counter, 0);
    code_leave_when(&loop->body, expr_binary(EXPR_LESS_EQUAL, count, expr_variable(counter)), loop);
    code_append(&loop->body, body);
    code_assign(&loop->body, counter, expr_plus(expr_variable(counter), 1));
    code_close(code, loop);
}

static Code nested_flatten(Flattener *flattener, Code code) {
    Code flat = {0};
    flatten_code(flattener, &flat, code);
    return flat;
}

static void fault_flatten(Flattener *flattener, Code *flat, int fault) {
    code_fault(flat, fault);
    if (lurch_rule_ends_path(flattener->task->model->faults.items[fault].rule)) {
        code_set(flat, flattener->ended, 1);
        code_leave(flat, flattener->whole);
    }
}

static void assignment_flatten(Flattener *flattener, Code *flat, const Stmt *stmt) {
    Variable *variable = stmt->variable;
    if (variable == flattener->task->slice.acted && !flattener->keeps_acted &&
        expr_always(stmt->value, 1))
        return;
    Expr *value = flatten_expr(flattener, stmt->value);
    int bound = pointer_map_get(&flattener->bounded, variable);
    Code each = {0}, outgrown = {0};
    if (bound) {
        fault_flatten(flattener, &outgrown, bound - 1);
        code_when(flat, expr_not(expr_between(value, variable->low, variable->high)), outgrown);
    }
    if (stmt->kind == STMT_ASSIGN) {
        code_assign_element(flat, variable, flatten_expr(flattener, stmt->index), value);
    } else if (variable->length <= LONGEST_PLAIN_FILL) {
        for (int at = 0; at < variable->length; at++)
            code_assign_element(flat, variable, expr_integer(at), value);
    } else {
        code_assign_element(&each, variable, expr_variable(flattener->element), value);
        code_count_up(flat, flattener->element, expr_integer(variable->length), each);
    }
}

static void switch_flatten(Flattener *flattener, Code *flat, const Stmt *stmt) {
    Stmt *copy = stmt_switch(flatten_expr(flattener, stmt->value));
    for (const Case *each = stmt->cases; each; each = each->next)
        stmt_add_case(copy, each->value, nested_flatten(flattener, each->body));
    copy->otherwise = nested_flatten(flattener, stmt->otherwise);
    code_close(flat, copy);
}

static void block_flatten(Flattener *flattener, Code *flat, const Stmt *stmt) {
    Copy copy = {stmt, stmt_open(stmt->kind), flattener->copies};
    flattener->copies = &copy;
    copy.flat->body = nested_flatten(flattener, stmt->body);
    flattener->copies = copy.outer;
    code_close(flat, copy.flat);
}

/* A target that is not being copied is already flat, as Flattener.whole is. */
static void leave_flatten(const Flattener *flattener, Code *flat, const Stmt *stmt) {
    const Copy *copy = flattener->copies;
    while (copy && copy->original != stmt->target)
        copy = copy->outer;
    code_leave(flat, copy ? copy->flat : stmt->target);
}

static void call_flatten(Flattener *flattener, Code *flat, Procedure *procedure) {
    Location outer = flattener->at;
    flattener->at = procedure->at.line ? procedure->at : outer;
    Code body = nested_flatten(flattener, procedure->body);
    if (body.first)
        code_mark(flat, MARK_FIRED, 0)->procedure = procedure;
    code_append(flat, body);
    flattener->at = outer;
}

static void choice_flatten(Flattener *flattener, Code *flat, const Stmt *stmt) {
    Code code = {0};
    Stmt *copy =
        code_choose(&code, stmt->variable, stmt->number, flatten_expr(flattener, stmt->value));
    if (stmt->options) {
        copy->options = NEW_ARRAY(Expr *, stmt->value->low);
        for (int option = 0; option < stmt->value->low; option++)
            copy->options[option] = flatten_expr(flattener, stmt->options[option]);
    }
    if (flattener->guessed && flattener->task->model->choices.items[stmt->number].guessed)
        code_set(flat, flattener->guessed, 1);
    if (flattener->choose)
        flattener->choose(flattener->context, flat, copy);
    else
        code_append(flat, code);
}

static void stmt_flatten(Flattener *flattener, Code *flat, const Stmt *stmt) {
    size_add(flattener, 1);
    switch (stmt->kind) {
    case STMT_HOST: UNEXPECTED_KIND();
    case STMT_ASSIGN:
    case STMT_FILL: assignment_flatten(flattener, flat, stmt); break;
    case STMT_IF: {
        Expr *condition = flatten_expr(flattener, stmt->value);
        Code body = nested_flatten(flattener, stmt->body);
        code_if(flat, condition, body, nested_flatten(flattener, stmt->otherwise));
        break;
    }
    case STMT_SWITCH: switch_flatten(flattener, flat, stmt); break;
    case STMT_BLOCK:
    case STMT_LOOP: block_flatten(flattener, flat, stmt); break;
    case STMT_LEAVE: leave_flatten(flattener, flat, stmt); break;
    case STMT_CALL: call_flatten(flattener, flat, stmt->procedure); break;
    case STMT_CHOOSE: choice_flatten(flattener, flat, stmt); break;
    case STMT_FAULT: fault_flatten(flattener, flat, stmt->number); break;
    case STMT_MARK: break;
    }
}

void flatten_code(Flattener *flattener, Code *flat, Code code) {
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next)
        stmt_flatten(flattener, flat, stmt);
}

/* The statements around the one in hand, within the d_step. */
typedef struct Around {
    const Stmt *stmt;
    const struct Around *outer;
} Around;

static bool is_around(const Around *around, const Stmt *stmt) {
    while (around && around->stmt != stmt)
        around = around->outer;
    return around != NULL;
}

static bool code_measure(Code code, const Around *around, int depth, int *size);

/* Adds at least as many statements as SPIN makes of it. False if it cannot go in a d_step. */
static bool stmt_measure(const Stmt *stmt, const Around *around, int depth, int *size) {
    switch (stmt->kind) {
    case STMT_HOST: UNEXPECTED_KIND();
    case STMT_MARK: break;
    case STMT_ASSIGN:
    case STMT_FAULT: *size += 1; break;
    case STMT_IF:
    case STMT_SWITCH:
    case STMT_BLOCK:
    case STMT_LOOP: *size += 5; break;
    case STMT_LEAVE:
        if (!is_around(around, stmt->target))
            return false;
        *size += 1;
        break;
    case STMT_CHOOSE: return false;
    case STMT_FILL:
    case STMT_CALL: UNEXPECTED_KIND();
    }
    if (*size > D_STEP_SIZE || depth > D_STEP_DEPTH)
        return false;
    Around inner = {stmt, around};
    for (const Case *each = stmt->cases; each; each = each->next) {
        *size += 2;
        if (!code_measure(each->body, &inner, depth + 1, size))
            return false;
    }
    return code_measure(stmt->body, &inner, depth + 1, size) &&
           code_measure(stmt->otherwise, &inner, depth + 1, size);
}

static bool code_measure(Code code, const Around *around, int depth, int *size) {
    for (const Stmt *stmt = code.first; stmt; stmt = stmt->next)
        if (!stmt_measure(stmt, around, depth, size))
            return false;
    return true;
}

bool code_fits_d_step(Code code) {
    int size = 0;
    return code_measure(code, NULL, 0, &size);
}

bool stmt_fits_d_step(const Stmt *stmt, int *size) {
    return stmt_measure(stmt, NULL, 0, size);
}
