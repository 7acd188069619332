/* The forms that an export gives to code, which must do what the code did. */
#include "exporting.h"

#include "export/promela_program.h"
#include "export/relation.h"
#include "model/dump.h"

/* Symbolic execution */

static void test_paths_join_into_one_expression(void) {
    Model *model = machine_make();
    Variable *x = data_add(model, "x", 4), *y = data_add(model, "y", 99);
    Stmt *block = stmt_open(STMT_BLOCK), *cases = stmt_switch(expr_variable(x));
    Code code = {0}, leaving = assignment(y, expr_integer(20));
    code_leave(&leaving, block);
    stmt_add_case(cases, 1, assignment(y, expr_integer(10)));
    stmt_add_case(cases, 2, leaving);
    code_close(&block->body, cases);
    code_if(&block->body, equals(x, 4), assignment(y, expr_integer(40)),
            assignment(y, expr_plus(expr_variable(y), 1)));
    code_close(&code, block);
    Symbolic *run = run_with_free(model, x);
    symbolic_run(run, code);
    static const int expected[] = {1, 11, 20, 1, 40};
    for (int value = 0; value <= 4; value++)
        CU_ASSERT_EQUAL(VALUE(held(run, y, 0), {x, value}), expected[value]);
    symbolic_rewind(run, 0);
    CU_ASSERT(expr_always(held(run, y, 0), 0));
}

static void test_an_unknown_index_selects_among_the_elements(void) {
    Model *model = machine_make();
    Variable *x = data_add(model, "x", 2), *array = data_add(model, "array", 9);
    array->length = 3;
    Code code = {0};
    for (int at = 0; at < 3; at++)
        code_assign_element(&code, array, expr_integer(at), expr_integer(at + 1));
    Expr *element = expr_element(array, expr_variable(x));
    code_assign_element(&code, array, expr_variable(x), expr_plus(element, 5));
    Symbolic *run = run_with_free(model, x);
    symbolic_run(run, code);
    for (int index = 0; index < 3; index++)
        for (int at = 0; at < 3; at++)
            CU_ASSERT_EQUAL(VALUE(held(run, array, at), {x, index}), at + (at == index ? 6 : 1));
}

static void test_a_fault_has_the_condition_of_its_path(void) {
    Model *model = machine_make();
    Variable *x = data_add(model, "x", 3);
    Code code = {0}, inner = {0};
    code_fault_when(&inner, expr_between(expr_variable(x), 0, 2), fault_add(model, LURCH_RANGE));
    code_when(&code, expr_between(expr_variable(x), 1, 3), inner);
    Symbolic *run = run_with_free(model, x);
    symbolic_run(run, code);
    CU_ASSERT_EQUAL_FATAL(run->faults.count, 1);
    CU_ASSERT_STRING_EQUAL(by_value(run->faults.items[0].when, x), "0110");
}

static void test_a_loop_is_unrolled_up_to_a_bound(void) {
    Model *model = machine_make();
    Variable *x = data_add(model, "x", 100), *counter = data_add(model, "counter", 100);
    Variable *sum = data_add(model, "sum", 200);
    Code code = {0};
    code_count_up(&code, counter, expr_variable(x),
                  assignment(sum, expr_plus(expr_variable(sum), 2)));
    Symbolic *run = run_with_free(model, x);
    symbolic_run(run, code);
    CU_ASSERT_EQUAL(VALUE(held(run, sum, 0), {x, 7}), 14);
    CU_ASSERT_EQUAL_FATAL(run->faults.count, 1);
    CU_ASSERT_EQUAL(run->faults.items[0].fault, NONE);
    CU_ASSERT_EQUAL(VALUE(run->faults.items[0].when, {x, 63}), 0);
    CU_ASSERT_EQUAL(VALUE(run->faults.items[0].when, {x, 64}), 1);
}

/* The transition relation */

static Expr *next_of(const Task *task, const Branch *branch, const Variable *scalar) {
    EACH (change, branch->changes)
        if (task->run->owners[change.cell] == scalar)
            return change.value;
    return expr_integer(-1);
}

static void test_the_relation_has_a_branch_for_each_move_and_no_constant_cells(void) {
    Model *model = machine_make();
    Variable *x = observed_add(model, "x", 9), *fixed = observed_add(model, "fixed", 9);
    code_set(&model->start, fixed, 3);
    Expr *sum = expr_binary(EXPR_ADD, expr_variable(x), expr_variable(fixed));
    transition_add(model, expr_between(expr_variable(x), 0, 6), assignment(x, sum));
    transition_add(model, expr_integer(1), (Code){0});
    const Task *task = task_of(model);
    Relation relation = relation_make(task, false);
    CU_ASSERT_EQUAL_FATAL(relation.branches.count, 2);
    CU_ASSERT(relation.start == NONE && relation.microstep == NONE);
    CU_ASSERT_EQUAL(relation.cells.count, 1);
    CU_ASSERT_EQUAL(VALUE(next_of(task, &relation.branches.items[0], x), {x, 4}), 7);
    CU_ASSERT_EQUAL(relation.branches.items[1].changes.count, 0);
}

static void test_every_value_of_an_input_gives_an_option(void) {
    Model *model = machine_make();
    Variable *x = observed_add(model, "x", 3);
    Code body = {0};
    Expr *options[] = {equals(x, 0), expr_between(expr_variable(x), 0, 1), equals(x, 0)};
    choice_add(model, &body, x, COUNT_OF(options))->options = options;
    transition_add(model, expr_integer(1), body);
    const Task *task = task_of(model);
    Relation relation = relation_make(task, false);
    CU_ASSERT_EQUAL_FATAL(relation.inputs.count, 1);
    Expr *next = next_of(task, &relation.branches.items[0], x);
    const Variable *input = relation.inputs.items[0];
    for (int free = 0; free < COUNT_OF(options); free++) {
        CU_ASSERT_EQUAL(VALUE(next, {x, 0}, {input, free}), free);
        CU_ASSERT_EQUAL(VALUE(next, {x, 1}, {input, free}), 1);
        CU_ASSERT_EQUAL(VALUE(next, {x, 2}, {input, free}), COUNT_OF(options));
    }
}

static void test_a_step_variable_is_reset_when_the_step_ends(void) {
    Model *model = machine_make();
    Variable *left = model_add_variable(model, "left", ROLE_HIDDEN, 0, 2);
    Variable *event = model_add_variable(model, "event", ROLE_STEP, 0, 5);
    model->stable = equals(left, 0);
    transition_add(model, expr_integer(1), assignment(left, expr_integer(2)));
    code_set(&model->microstep, event, 5);
    code_assign(&model->microstep, left, expr_plus(expr_variable(left), -1));
    const Task *task = task_of(model);
    Relation relation = relation_make(task, false);
    CU_ASSERT_EQUAL_FATAL(relation.microstep, 1);
    Expr *next = next_of(task, &relation.branches.items[1], event);
    CU_ASSERT_EQUAL(VALUE(next, {left, 2}), 5);
    CU_ASSERT_EQUAL(VALUE(next, {left, 1}), 0);
}

/* Flat code */

static Code flat_of(Flattener *flattener, Code code) {
    Code flat = {0};
    flattener->whole = stmt_open(STMT_BLOCK);
    flatten_code(flattener, &flattener->whole->body, code);
    code_close(&flat, flattener->whole);
    return flat;
}

static void flatness_assert(Stmt *stmt, void *context) {
    (void)context;
    CU_ASSERT(stmt->kind != STMT_CALL && stmt->kind != STMT_FILL);
}

static void test_flat_code_does_the_same_without_calls_or_fills(void) {
    Model *model = machine_make();
    Variable *x = observed_add(model, "x", 9);
    Variable *array = model_add_variable(model, "array", ROLE_HIDDEN, 0, 9);
    array->length = 6;
    array->initial = 4;
    Stmt *block = stmt_open(STMT_BLOCK);
    Code shared = {0}, body = {0};
    code_leave_when(&block->body, equals(x, 3), block);
    code_assign(&block->body, x, expr_plus(expr_variable(x), 1));
    code_close(&shared, block);
    Procedure *procedure = model_add_procedure(model, "count to 3", (Location){0}, shared);
    code_assign_element(&body, array, expr_integer(5), expr_integer(9));
    code_call(&body, procedure);
    code_call(&body, procedure);
    code_reset(&body, array);
    transition_add(model, expr_integer(1), body);
    Flattener *flattener = flattener_new(task_of(model));
    Code flat = flat_of(flattener, model->moves.items[0].body);
    code_walk(flat, flatness_assert, NULL);
    CU_ASSERT(expr_always(held(run_with(model, flat, x, 0), x, 0), 2));
    CU_ASSERT(expr_always(held(run_with(model, flat, x, 2), x, 0), 3));
    CU_ASSERT(expr_always(held(run_with(model, flat, x, 0), array, 5), 4));
}

static void test_only_a_fault_that_ends_the_path_leaves_flat_code(void) {
    Model *model = machine_make();
    Code ending = {0}, passing = {0};
    code_fault(&ending, fault_add(model, LURCH_RANGE));
    code_fault(&passing, fault_add(model, LURCH_UNHANDLED_ERROR));
    Flattener *flattener = flattener_new(task_of(model));
    model->start = flat_of(flattener, ending);
    ASSERT_CONTAINS(model_dump(model), "fault 0: export\n    path ended#1 = 1\n    leave");
    model->start = flat_of(flattener, passing);
    ASSERT_CONTAINS(model_dump(model), "start\n  fault 1: export\n\n");
}

static void test_a_wide_variable_is_narrowed_and_tested(void) {
    Model *model = machine_make();
    Variable *wide = data_add(model, "wide", INTEGER_LIMIT);
    transition_add(model, expr_not(equals(wide, 5)),
                   assignment(wide, expr_plus(expr_variable(wide), 1)));
    Flattener *flattener = flattener_new(task_of(model));
    CU_ASSERT_EQUAL(wide->high, EXPORT_INTEGER_LIMIT);
    Code flat = flat_of(flattener, model->moves.items[0].body);
    CU_ASSERT_FALSE(run_meets(run_with(model, flat, wide, wide->high - 1), RULE_EXPORT_BOUND));
    CU_ASSERT(run_meets(run_with(model, flat, wide, wide->high), RULE_EXPORT_BOUND));
}

static void test_a_d_step_has_no_choice_no_jump_out_and_a_bounded_size(void) {
    Model *model = machine_make();
    Variable *x = data_add(model, "x", 1);
    Stmt *block = stmt_open(STMT_BLOCK);
    Code whole = {0}, choosing = {0}, large = {0};
    code_leave_when(&block->body, equals(x, 1), block);
    code_close(&whole, block);
    choice_add(model, &choosing, x, 2);
    for (int count = 0; count < 2048; count++)
        code_set(&large, x, 1);
    CU_ASSERT(code_fits_d_step(whole));
    CU_ASSERT_FALSE(code_fits_d_step(block->body));
    CU_ASSERT_FALSE(code_fits_d_step(choosing));
    CU_ASSERT_FALSE(code_fits_d_step(large));
}

/* The one move counts a hidden variable round 0..3, and makes two choices of 0..2. Data changes if
 * the count was 3 and the choices, as two digits in base 3, make `escape`. */
static bool probe_finds_deadlock(int escape) {
    Model *model = machine_make();
    Variable *x = observed_add(model, "x", 1);
    Variable *count = model_add_variable(model, "count", ROLE_HIDDEN, 0, 3);
    Variable *first = model_add_variable(model, "first", ROLE_SCRATCH, 0, 2);
    Variable *second = model_add_variable(model, "second", ROLE_SCRATCH, 0, 2);
    Code body = {0};
    choice_add(model, &body, first, 3);
    choice_add(model, &body, second, 3);
    Expr *chosen = expr_and(equals(first, escape / 3), equals(second, escape % 3));
    code_when(&body, expr_and(equals(count, 3), chosen), assignment(x, expr_integer(1)));
    code_assign(&body, count,
                expr_binary(EXPR_BIT_AND, expr_plus(expr_variable(count), 1), expr_integer(3)));
    transition_add(model, expr_integer(1), body);
    model_observe(model);
    Program program = program_make(model);
    CU_ASSERT_PTR_NOT_NULL(program.probe_guard);
    return run_meets(run_with(model, program.probe, x, 0), LURCH_DEADLOCK);
}

static void test_the_probe_tries_every_choice_from_every_hidden_state(void) {
    for (int escape = 0; escape < 9; escape++)
        CU_ASSERT_FALSE(probe_finds_deadlock(escape));
    CU_ASSERT(probe_finds_deadlock(9));
}

/* The fairness monitor */

/* Whether the monitor goes round while the first of two machines moves again and again. */
static bool monitor_laps(bool second_is_able) {
    Model *model = machine_make();
    PUSH(model->machines, (Machine){"second"});
    Variable *able = observed_add(model, "able", 1);
    transition_add(model, expr_integer(1), (Code){0});
    transition_add(model, equals(able, 1), assignment(able, expr_integer(0)));
    model->moves.items[1].machine = 1;
    obligation_claim(model, LURCH_CLAIM_PROGRESS, expr_integer(0));
    model_observe(model);
    Program program = program_make(model);
    Symbolic *run = run_with(model, (Code){0}, able, second_is_able);
    bool lapped = false;
    for (int step = 0; step < 4; step++) {
        symbolic_run(run, program.moves[0]);
        symbolic_run(run, program.monitor);
        lapped |= expr_always(held(run, program.fairness.lapped, 0), 1);
        symbolic_run(run, program.clearing);
    }
    return lapped;
}

static void test_a_run_that_starves_an_able_machine_is_not_fair(void) {
    CU_ASSERT(monitor_laps(false));
    CU_ASSERT_FALSE(monitor_laps(true));
}

SUITE(export_code, TEST(test_a_run_that_starves_an_able_machine_is_not_fair),
      TEST(test_paths_join_into_one_expression),
      TEST(test_an_unknown_index_selects_among_the_elements),
      TEST(test_a_fault_has_the_condition_of_its_path), TEST(test_a_loop_is_unrolled_up_to_a_bound),
      TEST(test_the_relation_has_a_branch_for_each_move_and_no_constant_cells),
      TEST(test_every_value_of_an_input_gives_an_option),
      TEST(test_a_step_variable_is_reset_when_the_step_ends),
      TEST(test_flat_code_does_the_same_without_calls_or_fills),
      TEST(test_only_a_fault_that_ends_the_path_leaves_flat_code),
      TEST(test_a_wide_variable_is_narrowed_and_tested),
      TEST(test_a_d_step_has_no_choice_no_jump_out_and_a_bounded_size),
      TEST(test_the_probe_tries_every_choice_from_every_hidden_state))
