/* An idle move may still change the hidden variables: the queues, timers and history. So the probe
 * is a breadth-first search over the values of those, which it keeps as the rows of a table. From
 * each row it tries each move, and each move with every sequence of choices.
 *
 * Promela has no recursion, so the choices are enumerated as a stateless model checker does it. A
 * stack records the value taken at each choice, and the next value that is still untried. To
 * backtrack is to pop the choices that have none, and run the move again with the rest replayed. */
#include "export/probe.h"

#include "model/layout.h"

/* Past any of these, the probe reports nothing. */
enum { MOST_ROWS = 256, MOST_CHOICES = 1024, MOST_ATTEMPTS = 10000 };

/* A variable, and the array in which the probe saves it. */
typedef struct {
    Variable *original, *copy;
} Saved;

typedef LIST(Saved) SavedList;

typedef struct {
    Flattener *flattener;
    Model *model;
    SavedList visible, hidden; /* a visible variable is saved once, and a hidden one in each row */
    Variable *rows, *current, *other; /* how many are filled, the one to try, and one to compare */
    Variable *move, *attempts;
    Variable *same;  /* the result of COMPARE */
    Variable *acted; /* Slice.acted; also set when the stack is full, so that the probe gives up */

    Variable *taken, *untried;    /* the stack; `untried` is 0 where no value is left */
    Variable *depth, *replayed;   /* the choices that this attempt has made, and that it replays */
    Variable *picked, *following; /* the entry that is being pushed */
} Probe;

typedef enum { SAVE, LOAD, COMPARE } Operation;

static Variable *scalar_add(Probe *probe, const char *name, int64_t high) {
    return model_add_variable(probe->model, string_format("probe %s", name), ROLE_SCRATCH, 0, high);
}

static Variable *array_add(Probe *probe, const char *name, int64_t high, int length) {
    Variable *array = scalar_add(probe, name, high);
    array->length = length;
    array->observed = false;
    return array;
}

static void variables_add(Probe *probe) {
    /* The export's own variables start with `ended`. No move writes them, so none is saved. */
    for (int at = 0; at < probe->flattener->ended->number; at++) {
        Variable *variable = probe->model->variables.items[at];
        if (!variable_is_stable(variable))
            continue;
        bool hidden = variable->role == ROLE_HIDDEN;
        SavedList *list = hidden ? &probe->hidden : &probe->visible;
        Variable *copy = array_add(probe, variable->name, variable->high,
                                   variable_elements(variable) * (hidden ? MOST_ROWS + 1 : 1));
        copy->low = variable->low;
        PUSH(*list, (Saved){variable, copy});
    }
    probe->rows = scalar_add(probe, "rows", MOST_ROWS + 1);
    probe->current = scalar_add(probe, "current row", MOST_ROWS + 1);
    probe->other = scalar_add(probe, "other row", MOST_ROWS + 1);
    probe->move = scalar_add(probe, "move", probe->model->moves.count);
    probe->attempts = scalar_add(probe, "attempts", MOST_ATTEMPTS);
    probe->same = scalar_add(probe, "same", 1);
    probe->taken = array_add(probe, "taken", INT32_MAX - 1, MOST_CHOICES);
    probe->untried = array_add(probe, "untried", INT32_MAX - 1, MOST_CHOICES);
    probe->depth = scalar_add(probe, "depth", MOST_CHOICES);
    probe->replayed = scalar_add(probe, "replayed", MOST_CHOICES);
    probe->picked = scalar_add(probe, "picked", INT32_MAX - 1);
    probe->following = scalar_add(probe, "following", INT32_MAX);
    probe->acted = probe->flattener->task->slice.acted;
    probe->acted = probe->acted ? probe->acted : scalar_add(probe, "acted", 1);
}

static void code_increase(Code *code, Variable *counter, int amount) {
    code_assign(code, counter, expr_plus(expr_variable(counter), amount));
}

static Expr *is_below(Expr *value, Expr *limit) {
    return expr_binary(EXPR_LESS, value, limit);
}

static void saved_apply(const Probe *probe, Code *code, Saved saved, Expr *row,
                        Operation operation) {
    Variable *counter = probe->flattener->element;
    Expr *element = saved.original->length ? expr_variable(counter) : NULL;
    Expr *at = expr_binary(EXPR_MULTIPLY, row, expr_integer(variable_elements(saved.original)));
    at = element ? expr_binary(EXPR_ADD, at, element) : at;
    Expr *now = expr_element(saved.original, element), *kept = expr_element(saved.copy, at);
    Code each = {0};
    if (operation == SAVE)
        code_assign_element(&each, saved.copy, at, now);
    else if (operation == LOAD)
        code_assign_element(&each, saved.original, element, kept);
    else
        code_assign(&each, probe->same,
                    expr_and(expr_variable(probe->same), expr_binary(EXPR_EQUAL, now, kept)));
    if (element)
        code_count_up(code, counter, expr_integer(saved.original->length), each);
    else
        code_append(code, each);
}

static void list_apply(const Probe *probe, Code *code, SavedList list, Expr *row,
                       Operation operation) {
    if (operation == COMPARE)
        code_set(code, probe->same, 1);
    EACH (saved, list)
        saved_apply(probe, code, saved, row, operation);
}

/* Sets `found` to the first option from `least` on, or else to the count of values. It uses
 * no `if`, since SPIN's time grows with the square of the statements. */
static void option_find(Code *code, Variable *found, const Stmt *choice, Expr *least) {
    code_assign(code, found, choice->options ? choice->value : least);
    for (int64_t option = choice->options ? choice->value->low - 1 : -1; option >= 0; option--) {
        Expr *fits = expr_and(choice->options[option], is_below(least, expr_integer(option + 1)));
        code_assign(code, found, expr_select(fits, expr_integer(option), expr_variable(found)));
    }
}

/* Stands in for a STMT_CHOOSE. It takes the value that the stack replays, or else the first option,
 * and pushes it with the option that follows. */
static void choice_replay(void *context, Code *code, const Stmt *choice) {
    const Probe *probe = context;
    Expr *depth = expr_variable(probe->depth), *taken = expr_element(probe->taken, depth);
    Expr *picked = expr_variable(probe->picked), *following = expr_variable(probe->following);
    Expr *acted = expr_variable(probe->acted), *too_deep = expr_is(depth, MOST_CHOICES);
    code_assign(code, probe->acted, expr_or(acted, too_deep));
    code_assign(code, probe->depth, expr_binary(EXPR_SUBTRACT, depth, too_deep));
    Expr *is_replayed = expr_and(is_below(depth, expr_variable(probe->replayed)), expr_not(acted));
    code_assign_element(code, probe->taken, depth,
                        expr_select(is_replayed, taken, expr_integer(0)));
    option_find(code, probe->picked, choice, taken);
    option_find(code, probe->following, choice, expr_plus(picked, 1));
    code_assign_element(
        code, probe->untried, depth,
        expr_select(is_below(following, choice->value), following, expr_integer(0)));
    code_increase(code, probe->depth, 1);
    code_assign(code, choice->variable, picked);
}

/* Leaves `outcomes` when no choice has an untried value. */
static void choices_backtrack(const Probe *probe, Code *code, Stmt *outcomes) {
    Stmt *pop = stmt_open(STMT_LOOP);
    Expr *depth = expr_variable(probe->depth), *untried = expr_element(probe->untried, depth);
    code_leave_when(&pop->body, expr_is(depth, 0), outcomes);
    code_increase(&pop->body, probe->depth, -1);
    code_leave_when(&pop->body, expr_not(expr_is(untried, 0)), pop);
    code_close(code, pop);
    code_assign_element(code, probe->taken, depth, untried);
    code_assign(code, probe->replayed, expr_plus(depth, 1));
}

/* Adds a row for the hidden variables as they are, unless the table has one. */
static void hidden_state_remember(const Probe *probe, Code *code) {
    Stmt *known = stmt_open(STMT_BLOCK);
    Expr *rows = expr_variable(probe->rows);
    Code compare = {0};
    list_apply(probe, &compare, probe->hidden, expr_variable(probe->other), COMPARE);
    code_leave_when(&compare, expr_variable(probe->same), known);
    code_count_up(&known->body, probe->other, rows, compare);
    list_apply(probe, &known->body, probe->hidden, rows, SAVE);
    code_increase(&known->body, probe->rows, 1);
    code_close(code, known);
}

/* Leaves `outcomes` if the move is not enabled. */
static void move_try(const Probe *probe, Code *code, Stmt *outcomes) {
    Flattener *flattener = probe->flattener;
    Stmt *by_move = stmt_switch(expr_variable(probe->move));
    EACH (move, probe->model->moves) {
        Code attempt = {0};
        flattener->at = move.at;
        code_leave_when(&attempt, expr_not(flatten_expr(flattener, move.guard)), outcomes);
        if (flattener->task->surely_changes[move_at])
            code_leave(&attempt, flattener->whole);
        else
            flatten_code(flattener, &attempt, move.body);
        stmt_add_case(by_move, move_at, attempt);
    }
    code_close(code, by_move);
}

/* Tries one move from one row, with all its choices. The first outcome that is not idle ends the
 * probe, and so does a bound. */
static Code outcomes_try(const Probe *probe, Code settle) {
    Stmt *outcomes = stmt_open(STMT_LOOP);
    Code code = {0}, *attempt = &outcomes->body;
    code_set(&code, probe->replayed, 0);
    list_apply(probe, attempt, probe->hidden, expr_variable(probe->current), LOAD);
    code_set(attempt, probe->depth, 0);
    move_try(probe, attempt, outcomes);
    flatten_code(probe->flattener, attempt, settle);
    list_apply(probe, attempt, probe->visible, expr_integer(0), COMPARE);
    Expr *reasons[] = {expr_not(expr_variable(probe->same)), expr_variable(probe->acted),
                       expr_not(probe->model->stable),
                       expr_is(expr_variable(probe->attempts), MOST_ATTEMPTS),
                       expr_is(expr_variable(probe->rows), MOST_ROWS + 1)};
    code_leave_when(attempt, expr_join(EXPR_OR, reasons, COUNT_OF(reasons)),
                    probe->flattener->whole);
    code_increase(attempt, probe->attempts, 1);
    if (probe->hidden.count)
        hidden_state_remember(probe, attempt);
    choices_backtrack(probe, attempt, outcomes);
    code_close(&code, outcomes);
    return code;
}

void probe_flatten(Flattener *flattener, Code *flat, Code settle, int deadlock) {
    Probe probe = {.flattener = flattener, .model = flattener->task->model};
    variables_add(&probe);
    flattener->keeps_acted = true;
    flattener->choose = choice_replay;
    flattener->context = &probe;
    Code each_row = {0};
    code_count_up(&each_row, probe.move, expr_integer(probe.model->moves.count),
                  outcomes_try(&probe, settle));
    list_apply(&probe, flat, probe.visible, expr_integer(0), SAVE);
    list_apply(&probe, flat, probe.hidden, expr_integer(0), SAVE);
    code_set(flat, probe.rows, 1);
    code_count_up(flat, probe.current, expr_variable(probe.rows), each_row);
    code_fault(flat, deadlock);
    flattener->keeps_acted = false;
    flattener->choose = NULL;
    flattener->context = NULL;
}
