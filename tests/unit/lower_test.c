/* States, events, timers and the three semantics, seen by running the models of small charts. */
#include "lowering.h"

/* Appends a digit to the variable `order`, which the chart declares with ORDER. */
#define NOTE(digit) "<assign location='order' expr='order % 1000000 * 10 + " #digit "'/>"
#define ON_EXIT(digit) "<onexit>" NOTE(digit) "</onexit>"
#define ORDER "<datamodel><data id='order' expr='0'/></datamodel>"

static Run *body_run(const char *body, const char *settings) {
    return run_start(body_model(body, settings));
}

static void test_the_entry_set_has_ancestors_and_defaults_in_document_order(void) {
    Run *run = body_run("<state id='a'><transition event='go' target='r2'/></state>"
                        "<parallel id='p'>"
                        "<state id='l'><state id='l1'/><state id='l2'/></state>"
                        "<state id='r'><state id='r1'/><state id='r2'/></state>"
                        "</parallel>",
                        "");
    ASSERT_TEXT(run_log(run), "entered a");
    ASSERT_TEXT(run_step(run, "go", ""),
                "took go, fired a, entered p, entered l, entered l1, entered r, entered r2");
    ASSERT_TEXT(run_step(run, "go", ""), "disabled");
}

static void test_the_exit_set_is_left_in_reverse_document_order(void) {
    const char *left = string_format("<state id='l'>%s<state id='l1'>%s"
                                     "<transition event='go' target='out'>%s</transition>"
                                     "</state></state>",
                                     ON_EXIT(4), ON_EXIT(3), NOTE(6));
    const char *right =
        string_format("<state id='r'>%s<state id='r1'>%s</state></state>", ON_EXIT(2), ON_EXIT(1));
    const char *body = string_format("%s<parallel id='p'>%s%s%s</parallel>"
                                     "<state id='out'><onentry>%s</onentry></state>",
                                     ORDER, ON_EXIT(5), left, right, NOTE(7));
    Run *run = body_run(body, "");
    run_step(run, "go", "");
    ASSERT_TEXT(run_data(run, "order"), "1234567");
}

static void test_a_region_is_not_active_until_it_is_entered(void) {
    const char *ask = "<onentry><script>if (In('m')) act();</script></onentry>";
    const char *chart = "<parallel id='p'><state id='l'>%s</state><state id='m'/>"
                        "<state id='r'>%s</state></parallel>";
    ASSERT_TEXT(run_log(body_run(string_format(chart, ask, ""), "")),
                "entered p, entered l, entered m, entered r");
    ASSERT_TEXT(run_log(body_run(string_format(chart, "", ask), "")),
                "entered p, entered l, entered m, entered r, host");
}

static void test_an_internal_transition_does_not_leave_its_source(void) {
    Run *run =
        body_run("<state id='s'><transition event='in' type='internal' target='b'/>"
                 "<transition event='out' target='b'/><state id='a'/><state id='b'/></state>",
                 "");
    ASSERT_TEXT(run_step(run, "in", ""), "took in, fired s, entered b");
    ASSERT_TEXT(run_step(run, "out", ""), "took out, fired s, entered s, entered b");
}

static void test_a_history_restores_one_level_or_all(void) {
    Run *run = body_run("<state id='off'><transition event='deep' target='d'/>"
                        "<transition event='shallow' target='h'/></state>"
                        "<state id='on'><transition event='stop' target='off'/>"
                        "<history id='d' type='deep'><transition target='b2'/></history>"
                        "<history id='h'><transition target='a'/></history><state id='a'/>"
                        "<state id='b'><state id='b1'/><state id='b2'/></state></state>",
                        "");
    ASSERT_CONTAINS(run_step(run, "deep", ""), "entered on, entered b, entered b2");
    run_step(run, "stop", "");
    ASSERT_CONTAINS(run_step(run, "deep", ""), "entered on, entered b, entered b2");
    run_step(run, "stop", "");
    ASSERT_CONTAINS(run_step(run, "shallow", ""), "entered on, entered b, entered b1");
}

static void test_the_innermost_and_then_the_first_transition_is_selected(void) {
    Run *run =
        body_run("<state id='outer'><transition event='e' target='x'/>"
                 "<state id='inner'><transition event='e' cond='false' target='x'/>"
                 "<transition event='e' target='y'/><transition event='e' target='x'/></state>"
                 "<state id='x'/><state id='y'/></state>",
                 "");
    ASSERT_TEXT(run_step(run, "e", ""), "took e, fired inner, entered y");
    ASSERT_TEXT(run_step(run, "e", ""), "took e, fired outer, entered outer, entered x");
}

/* Each argument is the transition of one of the two regions, or of the <parallel>. */
static const char *regions_step(const char *left, const char *right, const char *both) {
    const char *body =
        string_format("<parallel id='p'>%s"
                      "<state id='l'><state id='l1'>%s</state><state id='l2'/></state>"
                      "<state id='r'><state id='r1'>%s</state><state id='r2'/></state>"
                      "</parallel><state id='out'/>",
                      both, left, right);
    return run_step(body_run(body, ""), "e", "");
}

#define TO(target) "<transition event='e' target='" target "'/>"

static void test_conflicting_transitions_are_removed(void) {
    ASSERT_TEXT(regions_step(TO("l2"), TO("r2"), ""),
                "took e, fired l1, fired r1, entered l2, entered r2");
    ASSERT_TEXT(regions_step(TO("l2"), TO("out"), ""), "took e, fired l1, entered l2");
    ASSERT_TEXT(regions_step(TO("out"), TO("r2"), ""), "took e, fired l1, entered out");
    ASSERT_TEXT(regions_step("", TO("r2"), TO("out")), "took e, fired r1, entered r2");
}

static void test_a_parallel_is_done_when_all_its_regions_are(void) {
    Run *run = body_run("<parallel id='p'><transition event='done.state.p' target='out'/>"
                        "<state id='l'><state id='l1'><transition event='a' target='lf'/></state>"
                        "<final id='lf'/></state>"
                        "<state id='r'><state id='r1'><transition event='b' target='rf'/></state>"
                        "<final id='rf'/></state></parallel><state id='out'/>",
                        "");
    ASSERT_TEXT(run_step(run, "a", ""), "took a, fired l1, entered lf, took done.state.l, dropped");
    ASSERT_CONTAINS(run_step(run, "b", ""), "took done.state.p, fired p, entered out");
}

static void test_eventless_then_internal_then_external(void) {
    Model *model = body_model("<state id='a'><transition event='go' target='b'><send event='sent'/>"
                              "<raise event='one'/><raise event='two'/></transition></state>"
                              "<state id='b'><transition target='c'/></state>"
                              "<state id='c'><transition event='one two sent'/></state>",
                              "");
    Run *run = run_start(model);
    ASSERT_TEXT(
        run_step(run, "go", ""),
        "took go, fired a, entered b, fired b, entered c, took one, fired c, took two, fired c");
    ASSERT_TEXT(run_step(run, "@take chart", ""), "took sent, fired c");
    ASSERT_TEXT(run_step(run, "@take chart", ""), "disabled");
}

static void test_each_queued_event_keeps_its_own_payload(void) {
    Run *run = body_run(
        ORDER
        "<state id='s'><onentry>"
        "<send event='n'><param name='v' expr='1'/></send></onentry>"
        "<transition event='n' cond='_event.data.v == 1'><foreach array='[2, 3]' item='v'>"
        "<send event='n' namelist='v'/></foreach></transition><transition event='n'>"
        "<assign location='order' expr='order % 10 * 10 + _event.data.v'/></transition></state>",
        "");
    for (int i = 0; i < 3; i++)
        run_step(run, "@take chart", "");
    ASSERT_TEXT(run_data(run, "order"), "23");
    ASSERT_TEXT(run_step(run, "@take chart", ""), "disabled");
}

static void test_a_full_queue_is_a_fault(void) {
    const char *body = "<state id='s'><onentry><raise event='e'/><raise event='e'/><raise "
                       "event='e'/></onentry></state>";
    ASSERT_TEXT(run_log(body_run(body, "queue 2")),
                "entered s, fault: the chart fills its own internal queue with 'e'");
    ASSERT_TEXT(run_log(body_run(body, "queue 3")),
                "entered s, took e, dropped, took e, dropped, took e, dropped");
}

static void test_timers_fire_by_deadline_and_then_in_the_order_armed(void) {
    Model *model =
        body_model("<state id='s'><onentry><send event='late' delay='3s'/>"
                   "<send event='first' delay='1s'/><send event='second' delay='1s'/></onentry>"
                   "<transition event='late first second'/></state>",
                   "");
    Run *run = run_start(model);
    CU_ASSERT(run_evaluate(run, model->deadline) == 1000);
    ASSERT_TEXT(run_step(run, "@timer", ""), "took first, fired s");
    ASSERT_TEXT(run_step(run, "@timer", ""), "took second, fired s");
    CU_ASSERT(run_evaluate(run, model->deadline) == 2000);
    ASSERT_TEXT(run_step(run, "@timer", ""), "took late, fired s");
    CU_ASSERT(run_evaluate(run, model->deadline) == -1);
}

static void test_a_wait_stops_short_and_a_cancel_takes_only_its_timer(void) {
    Model *model =
        body_model("<state id='s'><onentry><send id='a' event='a' delay='300ms'/>"
                   "<send id='b' event='b' delay='500ms'/></onentry><transition event='a b'/>"
                   "<transition event='stop'><cancel sendid='a'/></transition></state>",
                   "");
    Run *run = run_start(model);
    run_step(run, "@wait", "10");
    CU_ASSERT(run_evaluate(run, model->deadline) == 25);
    ASSERT_TEXT(run_step(run, "@wait", ""), "disabled");
    run_step(run, "stop", "");
    CU_ASSERT(run_evaluate(run, model->deadline) == 225);
}

static void test_arming_a_pending_timer_is_a_fault(void) {
    Run *run = body_run("<state id='s'><onentry><send event='t' delay='1s'/></onentry>"
                        "<transition event='t again' target='s'/></state>",
                        "");
    ASSERT_TEXT(run_step(run, "@timer", ""), "took t, fired s, entered s");
    ASSERT_CONTAINS(run_step(run, "again", ""), "fault: the timer for 't' is armed again");
}

static void test_an_input_is_what_the_chart_cannot_make_first(void) {
    const char *body =
        "<state id='s'><transition event='key'><raise event='inner'/></transition>"
        "<transition event='inner'/><transition event='error.execution'/>"
        "<transition event='echo'><send event='echo' delay='1s'/></transition></state>";
    ASSERT_TEXT(names_join(body_model(body, "")->inputs, " "), "key echo");
    ASSERT_TEXT(names_join(body_model(body, "internal echo")->inputs, " "), "key");
    CU_ASSERT_EQUAL(body_model(body, "closed")->inputs.count, 0);
}

static void test_an_input_is_retracted_once_the_chart_is_seen_to_send_it(void) {
    Model *model =
        body_model("<state id='s'><transition event='ask'><send eventexpr='_event.name + \"ed\"'/>"
                   "</transition><transition event='asked'/></state>",
                   "");
    ASSERT_TEXT(names_join(model->inputs, " "), "ask");
}

static void test_an_invoked_chart_starts_afresh_and_reports_its_end(void) {
    Run *run = body_run(
        "<state id='s'><invoke id='kid'><content><scxml>"
        "<state id='k'><transition event='end' target='f'/></state><final id='f'/>"
        "</scxml></content></invoke><transition event='done.invoke.kid' target='s'/></state>",
        "");
    for (int i = 0; i < 2; i++) {
        ASSERT_TEXT(run_step(run, "@take kid", ""), "entered k");
        ASSERT_TEXT(run_step(run, "@to kid end", ""), "took end, fired k, entered f");
        ASSERT_TEXT(run_step(run, "@take chart", ""), "took done.invoke.kid, fired s, entered s");
    }
}

/* Two machines, each with one eventless transition that runs its actions. */
static Run *machines_run(const char *left, const char *right, const char *settings) {
    return body_run(
        string_format(ORDER
                      "<parallel id='p'>"
                      "<state id='l'><state id='l1'><transition target='l2'>%s</transition></state>"
                      "<state id='l2'/></state>"
                      "<state id='r'><state id='r1'><transition target='r2'>%s</transition></state>"
                      "<state id='r2'/></state></parallel>",
                      left, right),
        settings);
}

static void test_sync_chooses_an_order_only_for_a_conflict(void) {
    Run *run = machines_run(NOTE(1), "", "semantics sync");
    ASSERT_TEXT(run_step(run, "@step", ""), "fired l1, entered l2, fired r1, entered r2");
    run = machines_run(NOTE(1), NOTE(2), "semantics sync");
    ASSERT_CONTAINS(run_step(run, "@step", "1"), "chose next machine");
    ASSERT_TEXT(run_data(run, "order"), "21");
}

static void test_interleave_moves_one_machine(void) {
    Run *run = machines_run(NOTE(1), NOTE(2), "semantics interleave");
    ASSERT_TEXT(run_step(run, "@move r1 -> r2", ""), "fired r1, entered r2");
    ASSERT_TEXT(run_step(run, "@move r1 -> r2", ""), "disabled");
    ASSERT_TEXT(run_data(run, "order"), "2");
}

SUITE(lower, TEST(test_the_entry_set_has_ancestors_and_defaults_in_document_order),
      TEST(test_the_exit_set_is_left_in_reverse_document_order),
      TEST(test_a_region_is_not_active_until_it_is_entered),
      TEST(test_an_internal_transition_does_not_leave_its_source),
      TEST(test_a_history_restores_one_level_or_all),
      TEST(test_the_innermost_and_then_the_first_transition_is_selected),
      TEST(test_conflicting_transitions_are_removed),
      TEST(test_a_parallel_is_done_when_all_its_regions_are),
      TEST(test_eventless_then_internal_then_external),
      TEST(test_each_queued_event_keeps_its_own_payload), TEST(test_a_full_queue_is_a_fault),
      TEST(test_timers_fire_by_deadline_and_then_in_the_order_armed),
      TEST(test_a_wait_stops_short_and_a_cancel_takes_only_its_timer),
      TEST(test_arming_a_pending_timer_is_a_fault),
      TEST(test_an_input_is_what_the_chart_cannot_make_first),
      TEST(test_an_input_is_retracted_once_the_chart_is_seen_to_send_it),
      TEST(test_an_invoked_chart_starts_afresh_and_reports_its_end),
      TEST(test_sync_chooses_an_order_only_for_a_conflict), TEST(test_interleave_moves_one_machine))
