#include "export/flatten.h"

#include "model/walk.h"

/* The sum of two narrowed values still fits. */
enum { NARROW_LIMIT = INT32_MAX / 2, MOST_SIZE = 20000000, LONGEST_PLAIN_FILL = 4 };

/* A block or loop that is being copied. */
typedef struct Copy {
    const Stmt *original;
    Stmt *flat;
    struct Copy *outer;
} Copy;

static void variable_narrow(Flattener *flattener, Variable *variable) {
    if (variable->low >= -INT32_MAX && variable->high <= INT32_MAX)
        return;
    if (variable->table || variable->initial < -NARROW_LIMIT || variable->initial > NARROW_LIMIT)
        range_refuse(flattener->subject->target, expr_variable(variable), variable->at,
                     "an integer of more than 32 bits");
    variable->low = variable->low < -NARROW_LIMIT ? -NARROW_LIMIT : variable->low;
    variable->high = variable->high > NARROW_LIMIT ? NARROW_LIMIT : variable->high;
    const char *message = string_format("'%s' outgrows this export", variable->name);
    *pointer_map_slot(&flattener->bounded, variable) =
        1 + model_add_fault(flattener->subject->model, RULE_EXPORT_BOUND, variable->at, message);
}

Flattener *flattener_new(const Subject *subject) {
    Flattener *flattener = NEW(Flattener);
    flattener->subject = subject;
    int longest = 1;
    EACH (variable, subject->model->variables) {
        variable_narrow(flattener, variable);
        longest = variable->length > longest ? variable->length : longest;
    }
    flattener->ended = model_add_variable(subject->model, "path ended", ROLE_HIDDEN, 0, 1);
    flattener->element = model_add_variable(subject->model, "element", ROLE_SCRATCH, 0, longest);
    return flattener;
}

static void size_add(Flattener *flattener, int size) {
    if ((flattener->size += size) > MOST_SIZE)
        fail_at(flattener->at.line ? flattener->at : flattener->subject->model->at,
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
        range_refuse(flattener->subject->target, flat, flattener->at,
                     "arithmetic that may pass 32 bits");
    return flat;
}

void code_count(Code *code, Variable *counter, Expr *count, Code body) {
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
    if (lurch_rule_ends_path(flattener->subject->model->faults.items[fault].rule)) {
        code_set(flat, flattener->ended, 1);
        code_leave(flat, flattener->whole);
    }
}

static void assignment_flatten(Flattener *flattener, Code *flat, const Stmt *stmt) {
    Variable *variable = stmt->variable;
    if (variable == flattener->subject->flags.acted && !flattener->probing &&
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
        code_count(flat, flattener->element, expr_integer(variable->length), each);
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
    if (body.first && !string_starts(procedure->name, "actions "))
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
    if (flattener->guessed && flattener->subject->model->choices.items[stmt->number].guessed)
        code_set(flat, flattener->guessed, 1);
    if (flattener->choose)
        flattener->choose(flattener->context, flat, copy);
    else
        code_append(flat, code);
}

static void stmt_flatten(Flattener *flattener, Code *flat, const Stmt *stmt) {
    size_add(flattener, 1);
    switch (stmt->kind) {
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
