/* Types, ranges, objects and guesses, seen through the models of small charts. */
#include "lowering.h"

/* One state, in which each `go` runs the script. `data` is a script of declarations. */
static Model *script_model(const char *data, const char *script, const char *settings) {
    return body_model(string_format("<script>%s</script><state id='s'><transition event='go'>"
                                    "<script><![CDATA[%s]]></script></transition></state>",
                                    data, script),
                      settings);
}

static Run *run_after(const Model *model, int steps) {
    Run *run = run_start(model);
    for (int i = 0; i < steps; i++)
        run_step(run, "go", "");
    return run;
}

static void test_a_constant_needs_no_variable(void) {
    Model *model = script_model("var limit = 7, n = 0;", "n = limit;", "");
    ASSERT_TEXT(variable_range(model, "limit"), "none");
    ASSERT_TEXT(variable_range(model, "n"), "0..7");
    ASSERT_TEXT(run_data(run_after(model, 1), "n"), "7");
}

static void test_only_a_mixed_value_has_a_tag(void) {
    Model *model =
        script_model("var flag = false, mixed = 1;", "flag = !flag; mixed = flag ? 'on' : 2;", "");
    ASSERT_TEXT(variable_range(model, "flag"), "0..1");
    ASSERT_TEXT(variable_range(model, "flag tag"), "none");
    ASSERT_TEXT(run_data(run_after(model, 1), "mixed"), "\"on\"");
    ASSERT_TEXT(run_data(run_after(model, 2), "mixed"), "2");
}

static void test_a_type_flows_back_against_the_order_of_the_text(void) {
    Model *model = script_model("var a = 0, b = 0, c = 0;", "a = b; b = c; c = -5;", "");
    ASSERT_TEXT(variable_range(model, "a"), "-5..0");
    ASSERT_TEXT(run_data(run_after(model, 3), "a"), "-5");
}

static void test_a_free_counter_is_widened_and_its_overflow_is_a_cut(void) {
    Model *model = script_model("var n = 0;", "n = n + 1;", "");
    ASSERT_TEXT(variable_range(model, "n"), "0..9007199254740992");
    CU_ASSERT_EQUAL_FATAL(model->faults.count, 1);
    CU_ASSERT_EQUAL(model->faults.items[0].rule, LURCH_CUT);
}

static void test_a_bounded_counter_is_narrowed_again(void) {
    ASSERT_TEXT(variable_range(script_model("var n = 0;", "if (n < 100) n++;", ""), "n"), "0..100");
    ASSERT_TEXT(variable_range(script_model("var n = 0;", "if (n >= -40) n--;", ""), "n"),
                "-41..0");
    ASSERT_TEXT(variable_range(script_model("var h = 1;", "h = (h * 31 + 7) % 1009;", ""), "h"),
                "0..1008");
}

static void test_a_guard_bounds_the_actions_unless_an_exit_comes_between(void) {
    const char *chart = "<datamodel><data id='n' expr='0'/></datamodel><state id='s'>%s"
                        "<transition event='go' cond='n &lt; 9' target='s'>"
                        "<assign location='n' expr='n + 1'/></transition></state>";
    ASSERT_TEXT(variable_range(body_model(string_format(chart, ""), ""), "n"), "0..9");
    Model *model =
        body_model(string_format(chart, "<onexit><assign location='n' expr='20'/></onexit>"), "");
    ASSERT_TEXT(run_data(run_after(model, 1), "n"), "21");
}

static void test_a_fact_ends_at_a_store_and_at_a_loop(void) {
    Model *model = script_model("var n = 0, m = 0;", "if (n < 1) { n = 50; m = n; }", "");
    ASSERT_TEXT(run_data(run_after(model, 1), "m"), "50");
    model = script_model("var n = 0, m = 0;",
                         "if (n < 1) for (var i = 0; i < 2; i++) { m = n; n = 50; }", "");
    ASSERT_TEXT(run_data(run_after(model, 1), "m"), "50");
}

static void test_a_range_setting_bounds_a_variable_and_is_checked(void) {
    Model *model = script_model("var n = 0;", "n += 2;", "range n 0..3");
    ASSERT_CONTAINS(run_log(run_after(model, 2)), "fault: 'n' leaves its range 0..3");
    ASSERT_CONTAINS(FAILURE_OF(script_model("var n = 0;", "n++;", "range m 0..3")),
                    "no variable is named 'm'");
}

static void test_only_an_inexact_division_needs_doubles(void) {
    Model *model = script_model("var n = 7, half = 0, whole = 0;",
                                "half = n / 2; whole = Math.floor(n / 2); n = 9;", "");
    ASSERT_TEXT(variable_range(model, "half"), "real");
    ASSERT_TEXT(variable_range(model, "whole"), "0..4");
    ASSERT_TEXT(run_data(run_after(model, 2), "half"), "4.5");
}

static void test_strings_are_tabulated_unless_they_grow_without_end(void) {
    Model *model = script_model("var n = 0, label = '';", "n = (n + 1) % 3; label = 'n' + n;", "");
    ASSERT_TEXT(run_data(run_after(model, 2), "label"), "\"n2\"");
    CU_ASSERT_EQUAL(model->guessed.count, 0);
    model = script_model("var text = '';", "text += 'x';", "");
    ASSERT_TEXT(remarks_text(model->guessed), "the value of text\n");
    CU_ASSERT(model->atoms.count < 10);
}

static void test_an_alias_sees_a_store(void) {
    Model *model = script_model("var a = {n: 1}, b = a, seen = 0;", "b.n = 5; seen = a.n;", "");
    ASSERT_TEXT(run_data(run_after(model, 1), "seen"), "5");
}

static void test_two_live_objects_of_one_literal_are_unknown(void) {
    const char *data = "var n = 0, old = null, box = null;";
    CU_ASSERT_EQUAL(script_model(data, "n = 1 - n; box = {n: n};", "")->guessed.count, 0);
    Model *model = script_model(data, "n = 1 - n; old = box; box = {n: n};", "");
    ASSERT_CONTAINS(remarks_text(model->guessed), "the value of old");
}

static void test_what_the_host_is_given_escapes(void) {
    Model *model =
        script_model("var given = {n: 1}, kept = {n: 1}, x = 0; function set() { x = 1; }",
                     "kept.n = 2; host(given, kept.n, set);", "");
    ASSERT_TEXT(remarks_text(model->guessed), "the value of given\nthe value of x\n");
}

static void test_an_array_grows_until_its_room_is_used_up(void) {
    Model *model =
        script_model("var list = [], sum = 0;", "list.push(2); sum = list.length + list[0];", "");
    ASSERT_TEXT(run_data(run_after(model, 16), "sum"), "18");
    ASSERT_CONTAINS(run_log(run_after(model, 17)), "fault: 'list' grows past 16 elements");
}

static void test_functions_loops_and_switches_run_as_written(void) {
    Model *model = script_model("var n = 0; function score(k) { switch (k) { case 1: return 10; "
                                "case 2: k++; default: return k; } }",
                                "n = 0; for (var i = 0; i < 9; i++) { if (i == 3) continue; if (i "
                                "== 5) break; n += score(i); }",
                                "");
    ASSERT_TEXT(run_data(run_after(model, 1), "n"), "17");
}

static void test_an_error_skips_the_rest_of_its_block(void) {
    Run *run = run_after(script_model("var none = null, n = 0;", "n = 1; none.x; n = 2;", ""), 1);
    ASSERT_TEXT(run_data(run, "n"), "1");
    ASSERT_CONTAINS(run_log(run), "fault: nothing handles error.execution");
}

static void test_a_guess_lasts_until_the_next_event(void) {
    Run *run =
        run_start(script_model("var n = 0;", "n = 0; if (ready) n += 1; if (!ready) n += 2;", ""));
    ASSERT_TEXT(run_step(run, "go", "1"), "took go, fired s, chose ready");
    ASSERT_TEXT(run_data(run, "n"), "1");
    run_step(run, "go", "0");
    ASSERT_TEXT(run_data(run, "n"), "2");
}

static void test_a_host_action_or_a_write_ends_a_guess(void) {
    Run *run =
        run_start(script_model("var n = 0;", "if (ready) n = 1; act(); if (ready) n = 2;", ""));
    ASSERT_TEXT(run_step(run, "go", "1 0"), "took go, fired s, chose ready, host, chose ready");
    run = run_start(script_model(
        "var k = 0, n = 0;",
        "if (k < limit) n = 1; n = 2; if (k < limit) k = 1; if (k < limit) n = 3;", ""));
    ASSERT_TEXT(run_step(run, "go", "1 0"), "took go, fired s, chose k < limit, chose k < limit");
}

static void test_one_unknown_value_equals_only_one_constant(void) {
    Run *run = run_start(
        script_model("var n = 0;", "n = 0; if (mode == 1) n += 1; if (mode == 2) n += 2;", ""));
    ASSERT_TEXT(run_step(run, "go", "1"), "took go, fired s, chose mode == 1");
    ASSERT_TEXT(run_data(run, "n"), "1");
    run_step(run, "go", "0 1");
    ASSERT_TEXT(run_data(run, "n"), "2");
}

static void test_a_payload_field_takes_the_neighbours_of_its_constants(void) {
    Model *model =
        script_model("var n = 0;", "var speed = _event.data.speed; if (speed > 10) n = 1;", "");
    CU_ASSERT_EQUAL_FATAL(model->choices.count, 1);
    ASSERT_TEXT(model->choices.items[0].name, "{\"speed\": ");
    ASSERT_TEXT(names_join(model->choices.items[0].labels, " "), "10 9 11");
}

SUITE(data, TEST(test_a_constant_needs_no_variable), TEST(test_only_a_mixed_value_has_a_tag),
      TEST(test_a_type_flows_back_against_the_order_of_the_text),
      TEST(test_a_free_counter_is_widened_and_its_overflow_is_a_cut),
      TEST(test_a_bounded_counter_is_narrowed_again),
      TEST(test_a_guard_bounds_the_actions_unless_an_exit_comes_between),
      TEST(test_a_fact_ends_at_a_store_and_at_a_loop),
      TEST(test_a_range_setting_bounds_a_variable_and_is_checked),
      TEST(test_only_an_inexact_division_needs_doubles),
      TEST(test_strings_are_tabulated_unless_they_grow_without_end),
      TEST(test_an_alias_sees_a_store), TEST(test_two_live_objects_of_one_literal_are_unknown),
      TEST(test_what_the_host_is_given_escapes),
      TEST(test_an_array_grows_until_its_room_is_used_up),
      TEST(test_functions_loops_and_switches_run_as_written),
      TEST(test_an_error_skips_the_rest_of_its_block),
      TEST(test_a_guess_lasts_until_the_next_event),
      TEST(test_a_host_action_or_a_write_ends_a_guess),
      TEST(test_one_unknown_value_equals_only_one_constant),
      TEST(test_a_payload_field_takes_the_neighbours_of_its_constants))
