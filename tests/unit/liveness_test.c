/* Who is owed fairness, what a run owes, and where it may stop. */
#include "suite.h"

#include "model/liveness.h"
#include "models.h"

enum { LEFT, RIGHT, SYSTEM, CLOCK };

static Model *pair_make(void) {
    Model *model = model_blank("pair");
    PUSH(model->machines, (Machine){"left"});
    PUSH(model->machines, (Machine){"right"});
    return model;
}

static int actor_of(LurchMoveKind kind, int machine) {
    Model *model = pair_make();
    PUSH(model->moves, (Move){.kind = kind, .machine = machine, .guard = expr_integer(1)});
    return model_liveness(model).actor_of_move[0];
}

static void test_the_actors_are_the_machines_the_system_and_the_clock(void) {
    Liveness liveness = model_liveness(pair_make());
    Names names = {0};
    EACH (actor, liveness.actors) {
        PUSH(names, actor.name);
        CU_ASSERT(expr_always(actor.pending, 0));
    }
    CU_ASSERT_STRING_EQUAL(names_join(names, ", "), "left, right, the system, the clock");
}

static void test_each_move_belongs_to_one_actor(void) {
    CU_ASSERT_EQUAL(actor_of(LURCH_MOVE_TAKE, RIGHT), RIGHT);
    CU_ASSERT_EQUAL(actor_of(LURCH_MOVE_INPUT, LEFT), LEFT);
    CU_ASSERT_EQUAL(actor_of(LURCH_MOVE_TRANSITION, NONE), SYSTEM);
    CU_ASSERT_EQUAL(actor_of(LURCH_MOVE_TIMER, LEFT), CLOCK);
    CU_ASSERT_EQUAL(actor_of(LURCH_MOVE_WAIT, NONE), CLOCK);
    CU_ASSERT_EQUAL(actor_of(LURCH_MOVE_PASS, NONE), CLOCK);
}

static bool clock_is_pending(bool timer_runs, bool finished) {
    Model *model = pair_make();
    model->timer_runs = expr_integer(timer_runs);
    model->finished = expr_integer(finished);
    return expr_always(model_liveness(model).actors.items[CLOCK].pending, 1);
}

static void test_the_clock_is_able_while_a_timer_runs_in_an_unfinished_system(void) {
    CU_ASSERT(clock_is_pending(true, false));
    CU_ASSERT_FALSE(clock_is_pending(false, false));
    CU_ASSERT_FALSE(clock_is_pending(true, true));
}

static bool may_rest(bool finished, LurchClaimKind kind, bool holds) {
    Model *model = pair_make();
    model->finished = expr_integer(finished);
    claim_add(model, kind, expr_integer(holds));
    claim_add(model, LURCH_CLAIM_END, expr_integer(0));
    return expr_always(model_liveness(model).may_rest, 1);
}

static void test_a_run_may_rest_when_finished_or_at_any_end_setting(void) {
    CU_ASSERT(may_rest(true, LURCH_CLAIM_END, false));
    CU_ASSERT(may_rest(false, LURCH_CLAIM_END, true));
    CU_ASSERT_FALSE(may_rest(false, LURCH_CLAIM_END, false));
    CU_ASSERT_FALSE(may_rest(false, LURCH_CLAIM_REACHABLE, true));
}

static void test_promises_come_first_and_the_clock_is_never_strong(void) {
    Model *model = pair_make();
    model->fairness = LURCH_STRONG;
    PUSH(model->promises, (Actor){"fair done", expr_integer(1), LURCH_STRONG});
    PUSH(model->moves, (Move){.kind = LURCH_MOVE_TAKE, .machine = LEFT});
    Liveness liveness = model_liveness(model);
    CU_ASSERT_STRING_EQUAL(liveness.actors.items[0].name, "fair done");
    CU_ASSERT_EQUAL(liveness.actor_of_move[0], 1 + LEFT);
    CU_ASSERT_EQUAL(liveness.actors.items[1 + RIGHT].fairness, LURCH_STRONG);
    CU_ASSERT_EQUAL(liveness.actors.items[1 + CLOCK].fairness, LURCH_WEAK);
}

static void test_a_way_out_has_a_target_and_is_not_just_for_errors(void) {
    Model *model = pair_make();
    Variable *active = model_add_variable(model, "active", ROLE_CONTROL, 0, 3);
    for (int value = 0; value < 4; value++)
        PUSH(model->states, (ModelState){.active = active, .value = value});
    PUSH(model->transitions, (ModelTransition){.source = 0, .target = ""});
    PUSH(model->transitions, (ModelTransition){.source = 1, .target = "a", .handles_errors = true});
    PUSH(model->transitions, (ModelTransition){.source = 2, .target = "a"});
    PUSH(model->transitions, (ModelTransition){.source = 2, .target = "b"});
    Liveness liveness = model_liveness(model);
    for (int state = 0; state < 4; state++)
        CU_ASSERT_EQUAL(liveness.has_way_out[state], state == 2);
    const Expr *any = liveness.any_way_out;
    CU_ASSERT(any->kind == EXPR_EQUAL && any->a->variable == active && expr_always(any->b, 2));
}

SUITE(liveness, TEST(test_the_actors_are_the_machines_the_system_and_the_clock),
      TEST(test_each_move_belongs_to_one_actor),
      TEST(test_the_clock_is_able_while_a_timer_runs_in_an_unfinished_system),
      TEST(test_a_run_may_rest_when_finished_or_at_any_end_setting),
      TEST(test_promises_come_first_and_the_clock_is_never_strong),
      TEST(test_a_way_out_has_a_target_and_is_not_just_for_errors))
