#include "export/probe.h"

/* Past any of these, the probe reports nothing. */
enum { MOST_PLACES = 256, MOST_CHOICES = 1024, MOST_TRIALS = 10000 };

typedef struct {
    Variable *original, *copy;
} Pair;

typedef LIST(Pair) Pairs;

typedef struct {
    Flattener *flattener;
    Model *model;
    Pairs visible, hidden; /* the copy of a hidden variable has a row for each place */
    Variable *places, *place, *other, *move, *trials, *same, *acted;
    /* An odometer over the choices of one move. Its first `set` wheels are in position. */
    Variable *wheels, *notches, *depth, *set, *picked, *following;
} Probe;

typedef enum { SAVE, LOAD, COMPARE } Chore;

static Variable *scalar_add(Probe *probe, const char *name, int64_t high) {
    return model_add_variable(probe->model, string_format("probe %s", name), ROLE_SCRATCH, 0, high);
}

static Variable *store_add(Probe *probe, const char *name, int64_t high, int length) {
    Variable *store = scalar_add(probe, name, high);
    store->length = length;
    store->observed = false;
    return store;
}

static void variables_add(Probe *probe) {
    /* The export's own variables start with this one, and no move writes them. */
    for (int at = 0; at < probe->flattener->ended->number; at++) {
        Variable *variable = probe->model->variables.items[at];
        if (variable->role > ROLE_HIDDEN)
            continue;
        bool hidden = variable->role == ROLE_HIDDEN;
        Pairs *pairs = hidden ? &probe->hidden : &probe->visible;
        Variable *copy = store_add(probe, variable->name, variable->high,
                                   variable_elements(variable) * (hidden ? MOST_PLACES + 1 : 1));
        copy->low = variable->low;
        PUSH(*pairs, (Pair){variable, copy});
    }
    probe->places = scalar_add(probe, "places", MOST_PLACES + 1);
    probe->place = scalar_add(probe, "place", MOST_PLACES + 1);
    probe->other = scalar_add(probe, "other place", MOST_PLACES + 1);
    probe->move = scalar_add(probe, "move", probe->model->moves.count);
    probe->trials = scalar_add(probe, "trials", MOST_TRIALS);
    probe->same = scalar_add(probe, "same", 1);
    probe->wheels = store_add(probe, "wheels", INT32_MAX - 1, MOST_CHOICES);
    probe->notches = store_add(probe, "notches", INT32_MAX - 1, MOST_CHOICES);
    probe->depth = scalar_add(probe, "depth", MOST_CHOICES);
    probe->set = scalar_add(probe, "wheels set", MOST_CHOICES);
    probe->picked = scalar_add(probe, "picked", INT32_MAX - 1);
    probe->following = scalar_add(probe, "following", INT32_MAX);
    probe->acted = probe->flattener->subject->flags.acted;
    probe->acted = probe->acted ? probe->acted : scalar_add(probe, "acted", 1);
}

static void code_increase(Code *code, Variable *counter, int amount) {
    code_assign(code, counter, expr_plus(expr_variable(counter), amount));
}

static Expr *is_below(Expr *value, Expr *limit) {
    return expr_binary(EXPR_LESS, value, limit);
}

static void pair_handle(const Probe *probe, Code *code, Pair pair, Expr *row, Chore chore) {
    Variable *counter = probe->flattener->element;
    Expr *element = pair.original->length ? expr_variable(counter) : NULL;
    Expr *at = expr_binary(EXPR_MULTIPLY, row, expr_integer(variable_elements(pair.original)));
    at = element ? expr_binary(EXPR_ADD, at, element) : at;
    Expr *now = expr_element(pair.original, element), *kept = expr_element(pair.copy, at);
    Code each = {0};
    if (chore == SAVE)
        code_assign_element(&each, pair.copy, at, now);
    else if (chore == LOAD)
        code_assign_element(&each, pair.original, element, kept);
    else
        code_assign(&each, probe->same,
                    expr_and(expr_variable(probe->same), expr_binary(EXPR_EQUAL, now, kept)));
    if (element)
        code_count(code, counter, expr_integer(pair.original->length), each);
    else
        code_append(code, each);
}

static void pairs_handle(const Probe *probe, Code *code, Pairs pairs, Expr *row, Chore chore) {
    if (chore == COMPARE)
        code_set(code, probe->same, 1);
    EACH (pair, pairs)
        pair_handle(probe, code, pair, row, chore);
}

/* Sets `found` to the first value on offer from `least` on, or else to the count of values. It uses
 * no `if`, since SPIN's time grows with the square of the statements. */
static void offer_find(Code *code, Variable *found, const Stmt *choice, Expr *least) {
    code_assign(code, found, choice->options ? choice->value : least);
    for (int64_t option = choice->options ? choice->value->low - 1 : -1; option >= 0; option--) {
        Expr *fits = expr_and(choice->options[option], is_below(least, expr_integer(option + 1)));
        code_assign(code, found, expr_select(fits, expr_integer(option), expr_variable(found)));
    }
}

/* Takes the first value from the wheel's position on, and notes the next as its notch, or 0. */
static void choice_turn(void *context, Code *code, const Stmt *choice) {
    const Probe *probe = context;
    Expr *depth = expr_variable(probe->depth), *wheel = expr_element(probe->wheels, depth);
    Expr *picked = expr_variable(probe->picked), *following = expr_variable(probe->following);
    Expr *acted = expr_variable(probe->acted), *too_deep = expr_is(depth, MOST_CHOICES);
    code_assign(code, probe->acted, expr_or(acted, too_deep));
    code_assign(code, probe->depth, expr_binary(EXPR_SUBTRACT, depth, too_deep));
    Expr *is_set = expr_and(is_below(depth, expr_variable(probe->set)), expr_not(acted));
    code_assign_element(code, probe->wheels, depth, expr_select(is_set, wheel, expr_integer(0)));
    offer_find(code, probe->picked, choice, wheel);
    offer_find(code, probe->following, choice, expr_plus(picked, 1));
    code_assign_element(
        code, probe->notches, depth,
        expr_select(is_below(following, choice->value), following, expr_integer(0)));
    code_increase(code, probe->depth, 1);
    code_assign(code, choice->variable, picked);
}

/* Leaves `outcomes` when every wheel has gone round. */
static void odometer_advance(const Probe *probe, Code *code, Stmt *outcomes) {
    Stmt *carry = stmt_open(STMT_LOOP);
    Expr *depth = expr_variable(probe->depth), *notch = expr_element(probe->notches, depth);
    code_leave_when(&carry->body, expr_is(depth, 0), outcomes);
    code_increase(&carry->body, probe->depth, -1);
    code_leave_when(&carry->body, expr_not(expr_is(notch, 0)), carry);
    code_close(code, carry);
    code_assign_element(code, probe->wheels, depth, notch);
    code_assign(code, probe->set, expr_plus(depth, 1));
}

static void place_remember(const Probe *probe, Code *code) {
    Stmt *known = stmt_open(STMT_BLOCK);
    Expr *places = expr_variable(probe->places);
    Code compare = {0};
    pairs_handle(probe, &compare, probe->hidden, expr_variable(probe->other), COMPARE);
    code_leave_when(&compare, expr_variable(probe->same), known);
    code_count(&known->body, probe->other, places, compare);
    pairs_handle(probe, &known->body, probe->hidden, places, SAVE);
    code_increase(&known->body, probe->places, 1);
    code_close(code, known);
}

static void move_try(const Probe *probe, Code *code, Stmt *outcomes) {
    Flattener *flattener = probe->flattener;
    Stmt *by_move = stmt_switch(expr_variable(probe->move));
    EACH (move, probe->model->moves) {
        Code trial = {0};
        flattener->at = move.at;
        code_leave_when(&trial, expr_not(flatten_expr(flattener, move.guard)), outcomes);
        if (flattener->subject->changes[move_at])
            code_leave(&trial, flattener->whole);
        else
            flatten_code(flattener, &trial, move.body);
        stmt_add_case(by_move, move_at, trial);
    }
    code_close(code, by_move);
}

static Code outcomes_try(const Probe *probe, Code settle) {
    Stmt *outcomes = stmt_open(STMT_LOOP);
    Code code = {0}, *trial = &outcomes->body;
    code_set(&code, probe->set, 0);
    pairs_handle(probe, trial, probe->hidden, expr_variable(probe->place), LOAD);
    code_set(trial, probe->depth, 0);
    move_try(probe, trial, outcomes);
    flatten_code(probe->flattener, trial, settle);
    pairs_handle(probe, trial, probe->visible, expr_integer(0), COMPARE);
    Expr *reasons[] = {expr_not(expr_variable(probe->same)), expr_variable(probe->acted),
                       expr_not(probe->model->stable),
                       expr_is(expr_variable(probe->trials), MOST_TRIALS),
                       expr_is(expr_variable(probe->places), MOST_PLACES + 1)};
    code_leave_when(trial, expr_join(EXPR_OR, reasons, COUNT_OF(reasons)), probe->flattener->whole);
    code_increase(trial, probe->trials, 1);
    if (probe->hidden.count)
        place_remember(probe, trial);
    odometer_advance(probe, trial, outcomes);
    code_close(&code, outcomes);
    return code;
}

void probe_flatten(Flattener *flattener, Code *flat, Code settle, int deadlock) {
    Probe probe = {.flattener = flattener, .model = flattener->subject->model};
    variables_add(&probe);
    flattener->probing = true;
    flattener->choose = choice_turn;
    flattener->context = &probe;
    Code each_place = {0};
    code_count(&each_place, probe.move, expr_integer(probe.model->moves.count),
               outcomes_try(&probe, settle));
    pairs_handle(&probe, flat, probe.visible, expr_integer(0), SAVE);
    pairs_handle(&probe, flat, probe.hidden, expr_integer(0), SAVE);
    code_set(flat, probe.places, 1);
    code_count(flat, probe.place, expr_variable(probe.places), each_place);
    code_fault(flat, deadlock);
    flattener->probing = false;
    flattener->choose = NULL;
    flattener->context = NULL;
}
