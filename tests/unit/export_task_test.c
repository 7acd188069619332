/* What an export keeps of a model, what it checks, and what it refuses. */
#include "exporting.h"

#include "export/promela_program.h"
#include "export/smv.h"
#include "model/dump.h"

#include <string.h>

/* Slicing */

static void test_slicing_drops_unobserved_data_but_notes_its_writes(void) {
    Model *model = machine_make();
    Variable *kept = observed_add(model, "kept", 3), *logged = data_add(model, "logged", 3);
    Variable *copy = model_add_variable(model, "copy", ROLE_SCRATCH, 0, 3);
    Code body = assignment(copy, expr_variable(logged));
    code_when(&body, equals(copy, 0), assignment(logged, expr_integer(1)));
    code_set(&body, kept, 2);
    transition_add(model, expr_integer(1), body);
    model_observe(model);
    Slice slice = model_slice(model);
    const char *dump = model_dump(model);
    CU_ASSERT(!strstr(dump, "logged") && !strstr(dump, "copy"));
    CU_ASSERT_PTR_NOT_NULL_FATAL(slice.acted);
    const Symbolic *run = run_with(model, model->moves.items[0].body, kept, 0);
    CU_ASSERT(expr_always(held(run, kept, 0), 2) && expr_always(held(run, slice.acted, 0), 1));
}

static Slice slice_of_mark(Mark mark, bool with_progress) {
    Model *model = machine_make();
    code_mark(&model->start, mark, 0);
    if (with_progress)
        obligation_claim(model, LURCH_CLAIM_PROGRESS, expr_integer(1));
    Slice slice = model_slice(model);
    CU_ASSERT_PTR_NULL(strstr(model_dump(model), "mark"));
    return slice;
}

static void test_slicing_turns_marks_into_flags(void) {
    Slice host = slice_of_mark(MARK_HOST, false);
    CU_ASSERT(host.acted && !host.self_sent && !host.fired);
    Slice send = slice_of_mark(MARK_SELF_SEND, false);
    CU_ASSERT(!send.acted && send.self_sent && !send.fired);
    CU_ASSERT_PTR_NULL(slice_of_mark(MARK_FIRED, false).fired);
    CU_ASSERT_PTR_NOT_NULL(slice_of_mark(MARK_FIRED, true).fired);
}

static void test_slicing_keeps_the_moves_of_a_search_with_their_whole_guards(void) {
    Model *model = machine_make();
    Variable *queued = model_add_variable(model, "queued", ROLE_HIDDEN, 0, 1);
    model->admits = equals(queued, 0);
    move_add(model, LURCH_MOVE_PASS, expr_integer(1), (Code){0});
    model->moves.items[0].replay_only = true;
    move_add(model, LURCH_MOVE_INPUT, expr_integer(0), (Code){0});
    move_add(model, LURCH_MOVE_INPUT, expr_integer(1), (Code){0});
    move_add(model, LURCH_MOVE_TAKE, expr_integer(1), (Code){0});
    model_slice(model);
    CU_ASSERT_EQUAL_FATAL(model->moves.count, 2);
    CU_ASSERT_EQUAL(VALUE(model->moves.items[0].guard, {queued, 0}), 1);
    CU_ASSERT_EQUAL(VALUE(model->moves.items[0].guard, {queued, 1}), 0);
    CU_ASSERT_EQUAL(VALUE(model->moves.items[1].guard, {queued, 1}), 1);
}

/* The rule that a fault has after slicing, or -1 if it is gone. `ignore` names a second state. */
static int sliced_rule(LurchRule rule, const char *ignored, bool in_that_state) {
    Model *model = machine_make();
    Variable *inside = model_add_variable(model, "inside", ROLE_CONTROL, 0, 1);
    PUSH(model->states, (ModelState){.id = "inner", .active = inside, .value = 1});
    ignore_add(model, ignored, 1);
    code_fault(&model->start, fault_add(model, rule));
    model_slice(model);
    const Symbolic *run = run_with(model, model->start, inside, in_that_state);
    return run->faults.count ? (int)model->faults.items[run->faults.items[0].fault].rule : -1;
}

static void test_slicing_cuts_ignored_faults_and_drops_warnings(void) {
    CU_ASSERT_EQUAL(sliced_rule(LURCH_RANGE, "range", true), LURCH_CUT);
    CU_ASSERT_EQUAL(sliced_rule(LURCH_RANGE, "range", false), LURCH_RANGE);
    CU_ASSERT_EQUAL(sliced_rule(LURCH_RANGE, "deadlock", true), LURCH_RANGE);
    CU_ASSERT_EQUAL(sliced_rule(LURCH_STALE_TIMER, "range", false), -1);
}

static void test_an_ignored_unhandled_error_lets_the_path_go_on(void) {
    Model *model = machine_make();
    int fault = fault_add(model, LURCH_UNHANDLED_ERROR);
    model->faults.items[fault].state = 0;
    ignore_add(model, "unhandled-error", 0);
    code_fault(&model->start, fault);
    model_slice(model);
    CU_ASSERT_PTR_NULL(model->start.first);
}

/* Checks */

/* In phase 0 the machine can move, in 1 it awaits an input, and in 2 and 3 it is stuck. 3 is an
 * `end`. The obligation is never met. */
static Checks phases_check(LurchClaimKind kind, Variable **phase) {
    Model *model = machine_make();
    *phase = data_add(model, "phase", 3);
    transition_add(model, equals(*phase, 0), (Code){0});
    move_add(model, LURCH_MOVE_INPUT, equals(*phase, 1), (Code){0});
    model->moves.items[1].outside = true;
    claim_add(model, LURCH_CLAIM_END, equals(*phase, 3));
    obligation_claim(model, kind, expr_integer(kind == LURCH_CLAIM_LEADS_TO));
    model->claims.items[1].response = expr_integer(0);
    return checks_make(model, NULL);
}

static void test_an_actor_is_not_able_by_an_outside_event(void) {
    Variable *phase;
    Checks checks = phases_check(LURCH_CLAIM_PROGRESS, &phase);
    CU_ASSERT_EQUAL_FATAL(checks.actors.count, 1);
    CU_ASSERT_EQUAL(checks.actors.items[0].moves.count, 2);
    CU_ASSERT_STRING_EQUAL(by_value(checks.actors.items[0].able, phase), "1000");
    CU_ASSERT_STRING_EQUAL(by_value(checks.can_move, phase), "1100");
    CU_ASSERT_STRING_EQUAL(by_value(checks.must_move, phase), "1110");
}

static void test_progress_may_wait_and_may_end(void) {
    Variable *phase;
    Checks checks = phases_check(LURCH_CLAIM_PROGRESS, &phase);
    CU_ASSERT_EQUAL_FATAL(checks.obligations.count, 1);
    ObligationCheck progress = checks.obligations.items[0];
    CU_ASSERT_STRING_EQUAL(progress.name, "progress_1");
    CU_ASSERT_STRING_EQUAL(by_value(progress.stops, phase), "0011");
    CU_ASSERT_STRING_EQUAL(by_value(progress.met, phase), "0001");
}

static void test_leads_to_is_broken_by_any_stop(void) {
    Variable *phase;
    Checks checks = phases_check(LURCH_CLAIM_LEADS_TO, &phase);
    CU_ASSERT_EQUAL_FATAL(checks.obligations.count, 1);
    ObligationCheck leads_to = checks.obligations.items[0];
    CU_ASSERT_STRING_EQUAL(leads_to.name, "leads_to_1");
    CU_ASSERT_STRING_EQUAL(by_value(leads_to.stops, phase), "0111");
    CU_ASSERT_STRING_EQUAL(by_value(leads_to.met, phase), "0000");
}

static void test_a_pending_timer_makes_the_clock_able(void) {
    Model *model = machine_make();
    Variable *due = model_add_variable(model, "due", ROLE_HIDDEN, -1, 5);
    model->timer_runs = expr_not(equals(due, -1));
    Checks checks = checks_make(model, NULL);
    CU_ASSERT_EQUAL_FATAL(checks.actors.count, 1);
    CU_ASSERT_EQUAL(VALUE(checks.actors.items[0].able, {due, 0}), 1);
    CU_ASSERT_EQUAL(VALUE(checks.actors.items[0].able, {due, -1}), 0);
}

static void test_a_sink_or_an_ignored_deadlock_need_not_move(void) {
    Model *sink = machine_make(), *ignoring = machine_make();
    sink->transitions.items[0].target = "";
    ignore_add(ignoring, "deadlock", 0);
    CU_ASSERT(expr_always(checks_make(machine_make(), NULL).must_move, 1));
    CU_ASSERT(expr_always(checks_make(sink, NULL).must_move, 0));
    CU_ASSERT(expr_always(checks_make(ignoring, NULL).must_move, 0));
}

static void test_ignore_applies_to_an_obligation_by_its_rule(void) {
    Model *model = machine_make();
    obligation_claim(model, LURCH_CLAIM_PROGRESS, expr_integer(0));
    ignore_add(model, "leads-to", 0);
    CU_ASSERT(expr_always(checks_make(model, NULL).obligations.items[0].not_ignored, 1));
    ignore_add(model, "no-progress", 0);
    CU_ASSERT(expr_always(checks_make(model, NULL).obligations.items[0].not_ignored, 0));
}

static void test_a_lone_queue_is_judged_as_a_livelock_and_not_a_deadlock(void) {
    Model *model = machine_make();
    Variable *queued = model_add_variable(model, "queued", ROLE_HIDDEN, 0, 1);
    model->admits = equals(queued, 0);
    move_add(model, LURCH_MOVE_TAKE, equals(queued, 1), (Code){0});
    Checks checks = checks_make(model, NULL);
    checks_add_self_send(&checks, model, 0, expr_integer(0));
    CU_ASSERT_STRING_EQUAL(by_value(checks.must_move, queued), "10");
    CU_ASSERT_STRING_EQUAL(checks.obligations.items[0].name, "livelock_1");
    CU_ASSERT_STRING_EQUAL(by_value(checks.obligations.items[0].met, queued), "10");
}

/* The task */

static void test_a_start_with_one_outcome_is_run_beforehand(void) {
    Model *plain = machine_make(), *choosing = machine_make(), *failing = machine_make();
    Variable *x = observed_add(plain, "x", 9);
    code_set(&plain->start, x, 7);
    const Task *task = task_of(plain);
    CU_ASSERT(task->started);
    CU_ASSERT_EQUAL(task->initial[task->run->first_cell[x->number]], 7);
    choice_add(choosing, &choosing->start, observed_add(choosing, "x", 9), 2);
    CU_ASSERT_FALSE(task_of(choosing)->started);
    claim_add(failing, LURCH_CLAIM_INVARIANT, equals(data_add(failing, "x", 1), 1));
    CU_ASSERT_FALSE(task_of(failing)->started);
}

static void test_a_move_is_idle_unless_it_surely_changes_something(void) {
    Model *model = machine_make();
    Variable *x = observed_add(model, "x", 9);
    transition_add(model, equals(x, 1), assignment(x, expr_integer(2)));
    transition_add(model, expr_integer(1), assignment(x, expr_plus(expr_variable(x), 1)));
    transition_add(model, equals(x, 2), assignment(x, expr_integer(2)));
    transition_add(model, expr_integer(1), assignment(x, expr_integer(2)));
    const Task *task = task_of(model);
    CU_ASSERT(task->surely_changes[0] && task->surely_changes[1]);
    CU_ASSERT(!task->surely_changes[2] && !task->surely_changes[3]);
    CU_ASSERT(task->may_idle);
}

/* Refusals */

static void test_an_observed_fraction_is_refused_at_its_declaration(void) {
    for (int observed = 0; observed <= 1; observed++) {
        Model *model = machine_make();
        Variable *speed = data_add(model, "speed", 0);
        speed->real = true;
        speed->at = line(4);
        Expr *slow = expr_binary(EXPR_LESS, expr_variable(speed), expr_real(2));
        transition_add(model, observed ? slow : expr_integer(1), assignment(speed, expr_real(0.5)));
        const char *message = FAILURE_OF(task_of(model));
        CU_ASSERT_EQUAL(message != NULL, observed);
    }
    ASSERT_CONTAINS(last_failure.message, "Target cannot express a number that may be a fraction");
    ASSERT_CONTAINS(last_failure.message, "range speed LO..HI");
    CU_ASSERT_EQUAL(last_failure.at.line, 4);
}

static Model *product_make(int64_t high) {
    Model *model = machine_make();
    Variable *narrow = data_add(model, "narrow", 9), *wide = data_add(model, "wide", high);
    Expr *product = expr_binary(EXPR_MULTIPLY, expr_variable(narrow), expr_variable(wide));
    transition_add(model, expr_integer(1), assignment(narrow, expr_is(product, 0)));
    transition_add(model, equals(narrow, 1), assignment(wide, expr_integer(1)));
    model->moves.items[0].at = line(6);
    wide->at = line(3);
    model_observe(model);
    return model;
}

static void test_wide_numbers_are_refused_with_the_range_that_would_mend_them(void) {
    CU_ASSERT_PTR_NULL(FAILURE_OF(program_make(product_make(INT32_MAX / 9))));
    ASSERT_CONTAINS(FAILURE_OF(program_make(product_make(INT32_MAX / 9 + 1))),
                    "Promela cannot express arithmetic that may pass 32 bits; if 'wide' keeps");
    CU_ASSERT_EQUAL(last_failure.at.line, 6);
    ASSERT_CONTAINS(FAILURE_OF(smv_emit(product_make((int64_t)1 << 32), "")),
                    "SMV cannot express 'wide', which may pass 32 bits");
    CU_ASSERT_EQUAL(last_failure.at.line, 3);
}

static void test_smv_refuses_a_timer_and_a_second_chart_at_their_lines(void) {
    Model *timed = machine_make(), *system = machine_make();
    move_add(timed, LURCH_MOVE_TIMER, expr_integer(1), (Code){0});
    timed->timer_at = line(7);
    ASSERT_CONTAINS(FAILURE_OF(smv_emit(timed, "")), "a timer; use --to promela");
    CU_ASSERT_EQUAL(last_failure.at.line, 7);
    PUSH(system->states, (ModelState){.chart = "printer", .machine = 1, .at = line(9)});
    ASSERT_CONTAINS(FAILURE_OF(smv_emit(system, "")), "a second chart, 'printer'");
    CU_ASSERT_EQUAL(last_failure.at.line, 9);
}

SUITE(export_task, TEST(test_slicing_drops_unobserved_data_but_notes_its_writes),
      TEST(test_slicing_turns_marks_into_flags),
      TEST(test_slicing_keeps_the_moves_of_a_search_with_their_whole_guards),
      TEST(test_slicing_cuts_ignored_faults_and_drops_warnings),
      TEST(test_an_ignored_unhandled_error_lets_the_path_go_on),
      TEST(test_an_actor_is_not_able_by_an_outside_event), TEST(test_progress_may_wait_and_may_end),
      TEST(test_leads_to_is_broken_by_any_stop), TEST(test_a_pending_timer_makes_the_clock_able),
      TEST(test_a_sink_or_an_ignored_deadlock_need_not_move),
      TEST(test_ignore_applies_to_an_obligation_by_its_rule),
      TEST(test_a_lone_queue_is_judged_as_a_livelock_and_not_a_deadlock),
      TEST(test_a_start_with_one_outcome_is_run_beforehand),
      TEST(test_a_move_is_idle_unless_it_surely_changes_something),
      TEST(test_an_observed_fraction_is_refused_at_its_declaration),
      TEST(test_wide_numbers_are_refused_with_the_range_that_would_mend_them),
      TEST(test_smv_refuses_a_timer_and_a_second_chart_at_their_lines))
