#include "suite.h"

#include "model/dump.h"
#include "model/effects.h"
#include "model/passes.h"
#include "model/total.h"
#include "models.h"

static void test_prune_keeps_only_what_is_named(void) {
    Model *model = model_blank("prune");
    Variable *idle = data_add(model, "idle", 1), *used = data_add(model, "used", 1);
    Variable *watched = data_add(model, "watched", 1);
    model_add_procedure(model, "dead", (Location){0}, assignment(idle, expr_integer(1)));
    Procedure *inner =
        model_add_procedure(model, "inner", (Location){0}, assignment(used, expr_integer(1)));
    Code body = {0};
    code_call(&body, inner);
    code_call(&model->start, model_add_procedure(model, "outer", (Location){0}, body));
    PUSH(model->watches, (Watch){.name = "watched", .number = watched});
    model_prune(model);
    CU_ASSERT_EQUAL(model->procedures.count, 2);
    CU_ASSERT_EQUAL(inner->number, 0);
    CU_ASSERT_EQUAL(model->variables.count, 2);
    CU_ASSERT_PTR_EQUAL(model->variables.items[used->number], used);
    CU_ASSERT_PTR_EQUAL(model->variables.items[watched->number], watched);
    ASSERT_CONTAINS(model_dump(model), "procedure inner#0\n  used#0 = 1\n");
}

static void test_data_flows_to_a_guard_through_scratch_and_calls(void) {
    Model *model = model_blank("flow");
    Variable *source = data_add(model, "source", 3), *tested = data_add(model, "tested", 3);
    Variable *gate = data_add(model, "gate", 1), *logged = data_add(model, "logged", 3);
    Variable *scratch = model_add_variable(model, "scratch", ROLE_SCRATCH, 0, 3);
    Code call = {0}, body = assignment(scratch, expr_variable(source));
    code_call(&call, model_add_procedure(model, "copy", (Location){0},
                                         assignment(tested, expr_variable(scratch))));
    code_when(&body, equals(gate, 1), call);
    code_assign(&body, scratch, expr_variable(tested));
    code_assign(&body, logged, expr_variable(scratch));
    move_add(model, LURCH_MOVE_TRANSITION, equals(tested, 2), body);
    model_observe(model);
    CU_ASSERT(source->observed && tested->observed && gate->observed);
    CU_ASSERT_FALSE(logged->observed);
}

/* block { if (counter == 9) { [fault] leave } counter++ [mark] } */
static bool counter_is_observed(LurchRule rule, bool marks) {
    Model *model = model_blank("counter");
    Variable *counter = data_add(model, "counter", 9);
    Stmt *block = stmt_open(STMT_BLOCK);
    Code overflow = {0};
    code_fault(&overflow, fault_add(model, rule));
    code_leave(&overflow, block);
    code_when(&block->body, equals(counter, 9), overflow);
    code_assign(&block->body, counter, expr_plus(expr_variable(counter), 1));
    if (marks)
        code_mark(&block->body, MARK_HOST, 0);
    code_close(&model->microstep, block);
    model_observe(model);
    return counter->observed;
}

static void test_only_a_leave_or_fault_that_matters_observes(void) {
    CU_ASSERT_FALSE(counter_is_observed(LURCH_CUT, false));
    CU_ASSERT(counter_is_observed(LURCH_CUT, true));
    CU_ASSERT(counter_is_observed(LURCH_RANGE, false));
}

static void test_effects_follow_calls_and_tell_elements_apart(void) {
    Model *model = model_blank("effects");
    Variable *array = data_add(model, "array", 3), *index = data_add(model, "index", 3);
    array->length = 4;
    Code inner = {0}, outer = {0};
    code_assign_element(&inner, array, expr_integer(2), expr_element(array, expr_variable(index)));
    code_fault(&inner, fault_add(model, LURCH_RANGE));
    code_call(&outer, model_add_procedure(model, "inner", (Location){0}, inner));
    Effects effects = code_effects(model, procedures_effects(model), outer);
    CU_ASSERT(effects.ends_path);
    CU_ASSERT_EQUAL_FATAL(effects.writes.members.count, 1);
    CU_ASSERT_EQUAL(effects.writes.members.items[0].element, 2);
    CU_ASSERT_EQUAL_FATAL(effects.reads.members.count, 2);
    CU_ASSERT_EQUAL(effects.reads.members.items[0].element, NONE);
}

static void test_a_write_overlaps_the_reads_that_it_may_change(void) {
    Model *model = model_blank("overlap");
    Variable *array = data_add(model, "array", 3), *index = data_add(model, "index", 3);
    array->length = 4;
    Code code = {0};
    code_assign_element(&code, array, expr_integer(2), expr_integer(1));
    AccessSet writes = code_effects(model, NULL, code).writes;
    CU_ASSERT(access_set_overlaps(&writes, expr_reads(expr_element(array, expr_integer(2)))));
    CU_ASSERT(access_set_overlaps(&writes, expr_reads(expr_element(array, expr_variable(index)))));
    CU_ASSERT_FALSE(access_set_overlaps(&writes, expr_reads(expr_element(array, expr_integer(1)))));
    CU_ASSERT_FALSE(access_set_overlaps(&writes, expr_reads(expr_variable(index))));
}

/* Which of the variables that the start, a replay and a search write are written, as "110". */
static const char *written_by(EntryPoints which) {
    Model *model = model_blank("written");
    Code bodies[3] = {0};
    for (int at = 0; at < COUNT_OF(bodies); at++)
        code_call(&bodies[at],
                  model_add_procedure(model, "set", (Location){0},
                                      assignment(data_add(model, "x", 1), expr_integer(1))));
    model->start = bodies[0];
    PUSH(model->moves, (Move){.replay_only = true, .body = bodies[1]});
    PUSH(model->moves, (Move){.body = bodies[2]});
    const bool *written = model_written(model, which);
    return string_format("%d%d%d", written[0], written[1], written[2]);
}

static void test_writes_are_found_through_the_calls_of_each_entry_point(void) {
    CU_ASSERT_STRING_EQUAL(written_by(ENTRY_POINTS_ALL), "111");
    CU_ASSERT_STRING_EQUAL(written_by(ENTRY_POINTS_SEARCHED), "101");
    CU_ASSERT_STRING_EQUAL(written_by(ENTRY_POINTS_AFTER_START), "001");
}

static Expr *read_replace(Expr *read, Expr *index, void *replacement) {
    (void)index;
    return read->variable->role == ROLE_DATA ? replacement : read;
}

static void test_substitution_folds_again_and_shares_the_rest(void) {
    Model *model = model_blank("substitute");
    Expr *x = expr_variable(data_add(model, "x", 9)), *six = expr_integer(6);
    Expr *other = equals(model_add_variable(model, "other", ROLE_HIDDEN, 0, 9), 2);
    CU_ASSERT_PTR_EQUAL(expr_substitute(expr_and(expr_is(x, 6), other), read_replace, six), other);
    Expr *quarter = expr_binary(EXPR_DIVIDE, x, expr_real(4));
    const Expr *folded = expr_substitute(quarter, read_replace, six);
    CU_ASSERT(folded->kind == EXPR_REAL && folded->number == 1.5);
    Expr *half = expr_within(expr_binary(EXPR_DIVIDE, x, expr_real(2)), 0, 4);
    CU_ASSERT(expr_always(expr_substitute(half, read_replace, six), 3));
}

static void test_totality_ignores_narrowed_ranges(void) {
    Model *model = model_blank("total");
    Variable *array = data_add(model, "array", 1), *index = data_add(model, "index", 3);
    array->length = 4;
    Expr *plain = expr_variable(index), *next = expr_plus(plain, 1);
    CU_ASSERT(condition_is_total(expr_element(array, plain)));
    CU_ASSERT_FALSE(condition_is_total(expr_element(array, next)));
    CU_ASSERT_FALSE(condition_is_total(expr_element(array, expr_within(next, 0, 3))));
    Expr *narrowed = expr_within(plain, 1, 3);
    CU_ASSERT(condition_is_total(expr_element(array, narrowed)));
    CU_ASSERT_FALSE(condition_is_total(expr_is(expr_binary(EXPR_DIVIDE, next, narrowed), 2)));
}

SUITE(passes, TEST(test_prune_keeps_only_what_is_named),
      TEST(test_data_flows_to_a_guard_through_scratch_and_calls),
      TEST(test_only_a_leave_or_fault_that_matters_observes),
      TEST(test_effects_follow_calls_and_tell_elements_apart),
      TEST(test_a_write_overlaps_the_reads_that_it_may_change),
      TEST(test_writes_are_found_through_the_calls_of_each_entry_point),
      TEST(test_substitution_folds_again_and_shares_the_rest),
      TEST(test_totality_ignores_narrowed_ranges))
