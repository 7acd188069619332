/* Compiles checkers with every warning on, and runs them under tests/runtimes/audit.c. */
#include "suite.h"

#include "base/child.h"
#include "base/file.h"
#include "base/workspace.h"
#include "emit/c_checker.h"
#include "emit/m4.h"
#include "model/observe.h"
#include "model/prune.h"
#include "model/split.h"
#include "models.h"

#include <stdlib.h>
#include <string.h>

static const char *source_of(Model *model) {
    model_prune(model);
    model_observe(model);
    return c_checker_emit(model, "templates").text.bytes;
}

/* Returns what the audit printed. */
static const char *audit(Model *model) {
    const char *compiler = getenv("LURCH_CC"), *checker = scratch_file("checker", "");
    const char *report = scratch_file("report", "");
    Names command = string_words(
        string_format("%s -std=c11 -O1 -Wall -Wextra -Werror -Iruntime tests/runtimes/audit.c",
                      compiler ? compiler : "cc"));
    PUSH(command, scratch_file("checker.c", source_of(model)));
    PUSH(command, "-lm");
    PUSH(command, string_format("-o%s", checker));
    ASSERT_CONTAINS("", child_run(command, NULL).errors);
    CU_ASSERT_EQUAL(child_run((Names){&checker, 1, 1}, report).status, 0);
    workspace_clear();
    Text text = {0};
    CU_ASSERT(file_load(report, &text));
    return text_string(&text);
}

static Expr *successor(Variable *variable) {
    return expr_binary(EXPR_REMAINDER, expr_plus(expr_variable(variable), 1),
                       expr_integer(variable->high + 1));
}

/* Each cell counts on while it differs from the next one, or while the shared token is its own. */
static Model *ring_make(int size, LurchMoveKind kind) {
    Model *model = model_blank("ring");
    Variable *cells = data_add(model, "cells", 2), *token = data_add(model, "token", size - 1);
    cells->length = size;
    for (int at = 0; at < size; at++) {
        Expr *own = expr_element(cells, expr_integer(at));
        Expr *next = expr_element(cells, expr_integer((at + 1) % size));
        Code body = {0};
        code_assign_element(&body, cells, expr_integer(at), next);
        move_add(model, kind, expr_binary(EXPR_NOT_EQUAL, own, next), body);
    }
    Code body = {0};
    code_assign_element(&body, cells, expr_variable(token),
                        expr_binary(EXPR_REMAINDER, expr_variable(token), expr_integer(3)));
    code_assign(&body, token, successor(token));
    move_add(model, kind, expr_integer(1), body);
    move_add(model, kind, expr_is(expr_element(cells, expr_variable(token)), 2), (Code){0});
    claim_add(model, LURCH_CLAIM_REACHABLE, expr_is(expr_element(cells, expr_integer(1)), 2));
    return model;
}

static void test_direct_and_tracked_moves_keep_guards_fresh(void) {
    ASSERT_CONTAINS(audit(ring_make(5, LURCH_MOVE_TRANSITION)), "steps 10000 faults 0");
    ASSERT_CONTAINS(audit(ring_make(300, LURCH_MOVE_TRANSITION)), "steps 10000 faults 0");
}

static void test_a_broken_invariant_ends_the_path(void) {
    Model *model = model_blank("counter");
    Variable *count = data_add(model, "count", 9);
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), assignment(count, successor(count)));
    claim_add(model, LURCH_CLAIM_INVARIANT, expr_not(equals(count, 7)));
    ASSERT_CONTAINS(audit(model), "steps 350 faults 50");
}

/* An input fills a queue, and taking from that needs more than the quick microsteps. */
static Model *queue_make(int size) {
    Model *model = ring_make(size, LURCH_MOVE_INPUT);
    Variable *queued = model_add_variable(model, "queued", ROLE_HIDDEN, 0, 1);
    Variable *busy = model_add_variable(model, "busy", ROLE_STEP, 0, 20);
    Variable *token = model->variables.items[1];
    model->quiet = equals(queued, 0);
    model->stable = equals(busy, 0);
    move_add(model, LURCH_MOVE_INPUT, expr_integer(1), assignment(queued, expr_integer(1)));
    Code take = assignment(queued, expr_integer(0));
    PUSH(model->choices, (Choice){.kind = LURCH_CHOICE_DETAIL, .name = "work", .text = ""});
    code_choose(&take, busy, 0, expr_integer(21));
    move_add(model, LURCH_MOVE_TAKE, equals(queued, 1), take);
    code_assign(&model->microstep, busy, expr_plus(expr_variable(busy), -1));
    code_assign(&model->microstep, token, successor(token));
    return model;
}

static void test_microsteps_and_queues_keep_guards_fresh(void) {
    ASSERT_CONTAINS(audit(queue_make(3)), "steps 10000 faults 0");
    ASSERT_CONTAINS(audit(queue_make(40)), "steps 10000 faults 0");
}

/* Moves that each await a few states. Unless `tabled`, the states are data, which get no table. */
static Model *menu_make(bool tabled) {
    Model *model = model_blank("menu");
    Variable *at = model_add_variable(model, "at", tabled ? ROLE_CONTROL : ROLE_DATA, 0, 30);
    Variable *lap = data_add(model, "lap", 4);
    for (int move = 0; move < 70; move++) {
        Expr *guard = expr_or(equals(at, move % 19 + 5), equals(at, move % 7 + 9));
        guard = move % 3 ? guard : expr_or(guard, equals(lap, 1));
        guard = move % 2 ? guard : expr_and(guard, expr_not(equals(lap, move % 4)));
        move_add(model, LURCH_MOVE_INPUT, guard, assignment(at, expr_integer(move * 11 % 31)));
    }
    Code body = assignment(at, successor(at));
    code_assign(&body, lap, successor(lap));
    move_add(model, LURCH_MOVE_INPUT, expr_integer(1), body);
    return model;
}

static void test_tables_give_the_same_guards(void) {
    ASSERT_CONTAINS(source_of(menu_make(true)), "LOOK_UP(by_in_at");
    CU_ASSERT_PTR_NULL(strstr(source_of(menu_make(false)), "LOOK_UP(by_"));
    const char *expected = audit(menu_make(false));
    ASSERT_CONTAINS(expected, "steps 10000");
    ASSERT_CONTAINS(audit(menu_make(true)), expected);
}

/* A switch of many cases, some of which leave a block or a loop around it, or fault. */
static Model *tangle_make(void) {
    Model *model = model_blank("tangle");
    Variable *at = data_add(model, "at", 299), *laps = data_add(model, "laps", 6);
    Stmt *outer = stmt_open(STMT_LOOP), *inner = stmt_open(STMT_BLOCK);
    Stmt *cases = stmt_switch(expr_variable(at));
    for (int value = 0; value < 280; value++) {
        Code body = assignment(at, expr_integer((value * 7 + 1) % 300));
        code_leave_when(&body, equals(laps, value % 7), value % 2 ? outer : inner);
        stmt_add_case(cases, value, body);
    }
    code_assign(&cases->otherwise, at, expr_variable(laps));
    code_leave_when(&cases->otherwise, equals(laps, 3), inner);
    code_close(&inner->body, cases);
    code_assign(&inner->body, laps, successor(laps));
    code_leave(&inner->body, outer);
    code_close(&outer->body, inner);
    code_assign(&outer->body, at, successor(at));
    code_assign(&outer->body, laps, successor(laps));
    code_leave_when(&outer->body, equals(laps, 0), outer);
    Code body = {0};
    code_close(&body, outer);
    code_fault_when(&body, equals(at, 299), fault_add(model, LURCH_RANGE));
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), body);
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), assignment(at, successor(at)));
    return model;
}

static void test_splitting_changes_no_behaviour(void) {
    Model *split = tangle_make();
    model_split(split);
    CU_ASSERT(split->procedures.count > 4);
    const char *expected = audit(tangle_make());
    ASSERT_CONTAINS(expected, "sum");
    ASSERT_CONTAINS(audit(split), expected);
}

/* Cases of three shapes that differ in their constants. One that is `walled` leaves a block of its
 * own, and so cannot share a body. */
static Model *ladder_make(bool walled) {
    enum { RUNGS = 300 };
    Model *model = model_blank("ladder");
    Variable *at = data_add(model, "at", RUNGS - 1), *load = data_add(model, "load", 6);
    Stmt *whole = stmt_open(STMT_BLOCK), *cases = stmt_switch(expr_plus(expr_variable(at), -9));
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), assignment(at, successor(at)));
    move_add(model, LURCH_MOVE_TRANSITION, equals(load, 2), assignment(load, successor(load)));
    for (int rung = 0; rung < RUNGS; rung++) {
        Stmt *wall = stmt_open(STMT_BLOCK);
        Code climb = assignment(at, expr_integer((rung * 7 + 1) % RUNGS)), body = {0};
        code_assign(&climb, load, rung % 5 ? expr_integer(rung % 7) : successor(load));
        code_mark(&climb, MARK_FIRED, rung % 2);
        if (rung % 11)
            code_leave(&climb, whole);
        code_if(&wall->body, expr_not(equals(load, rung % 6)), climb,
                assignment(at, successor(at)));
        if (walled)
            code_leave(&wall->body, wall);
        code_close(&body, wall);
        stmt_add_case(cases, rung - 9, body);
    }
    code_close(&whole->body, cases);
    code_assign(&whole->body, load, successor(load));
    Code body = {0};
    code_close(&body, whole);
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), body);
    return model;
}

static void test_cases_that_share_a_body_do_the_same(void) {
    ASSERT_CONTAINS(source_of(ladder_make(false)), "lurch_fired(run, row[");
    CU_ASSERT_PTR_NULL(strstr(source_of(ladder_make(true)), "row["));
    const char *expected = audit(ladder_make(true));
    ASSERT_CONTAINS(expected, "steps 10000");
    ASSERT_CONTAINS(audit(ladder_make(false)), expected);
}

static void test_reals_wide_integers_and_shared_parts(void) {
    Model *model = model_blank("numbers");
    Variable *real = data_add(model, "real", 0), *small = data_add(model, "small", 50000);
    Variable *wide = data_add(model, "wide", INTEGER_LIMIT);
    real->real = true;
    small->initial = 50000;
    Expr *doubled = expr_variable(small);
    for (int level = 0; level < 12; level++)
        doubled = expr_binary(EXPR_ADD, doubled, doubled);
    Code body = assignment(wide, expr_binary(EXPR_MULTIPLY, doubled, expr_variable(small)));
    code_assign(&body, real, expr_math("log", expr_plus(expr_variable(real), 1), NULL));
    code_assign(&body, real, expr_binary(EXPR_SUBTRACT, expr_variable(real), expr_real(-0.5)));
    move_add(model, LURCH_MOVE_TRANSITION, expr_integer(1), body);
    claim_add(model, LURCH_CLAIM_INVARIANT,
              expr_or(equals(real, 0), equals(wide, (int64_t)50000 * 50000 << 12)));
    CU_ASSERT(strlen(source_of(model)) < 20000);
    ASSERT_CONTAINS(audit(model), "steps 10000 faults 0");
}

static void test_hostile_names_stay_text(void) {
    const char *name = "'`m4_exit(1) put_end the_name $1 @00 */ \"\\ ?\?/ #,) \xc3\xa9\n\\";
    Model *model = model_blank(name);
    Variable *first = data_add(model, name, 1), *second = data_add(model, name, 1);
    Code body = {0};
    code_call(&body, model_add_procedure(model, name, (Location){0},
                                         assignment(first, expr_variable(second))));
    PUSH(model->states, (ModelState){.id = name, .parent = NONE, .active = first});
    code_mark(&body, MARK_ENTERED, 0);
    move_add(model, LURCH_MOVE_TRANSITION, equals(first, 0), body);
    model->moves.items[0].line = name;
    claim_add(model, LURCH_CLAIM_INVARIANT, equals(second, 0));
    ASSERT_CONTAINS(audit(model), string_format("name %s\n", name));
    CU_ASSERT_STRING_EQUAL(m4_encode("a_b 'c'"), "a@5fb @27c@27");
}

static void test_an_empty_model_compiles(void) {
    ASSERT_CONTAINS(audit(model_blank("empty")), "steps 0 faults 0");
}

SUITE(emit, TEST(test_direct_and_tracked_moves_keep_guards_fresh),
      TEST(test_a_broken_invariant_ends_the_path),
      TEST(test_microsteps_and_queues_keep_guards_fresh), TEST(test_tables_give_the_same_guards),
      TEST(test_splitting_changes_no_behaviour), TEST(test_cases_that_share_a_body_do_the_same),
      TEST(test_reals_wide_integers_and_shared_parts), TEST(test_hostile_names_stay_text),
      TEST(test_an_empty_model_compiles))
