/* Standard charts, and the defects that are refused. */
#include "read/duration.h"
#include "reading.h"

static void test_tree_is_numbered_in_document_order(void) {
    Chart *chart = body_chart("<parallel id='p'><state id='a'><history id='h' type='deep'>"
                              "<transition target='a2'/></history><state id='a1'/><state id='a2'/>"
                              "</state><parallel id='b'/></parallel><final id='f'/>");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->states), " p a h a1 a2 b f");
    CU_ASSERT_STRING_EQUAL(ids_of(state_named(chart, "a")->children), "a1 a2");
    CU_ASSERT_STRING_EQUAL(ids_of(state_named(chart, "a")->initial->targets), "a1");
    CU_ASSERT_STRING_EQUAL(ids_of(state_named(chart, "h")->initial->targets), "a2");
    CU_ASSERT_EQUAL(state_named(chart, "p")->last, state_named(chart, "b")->number);
    CU_ASSERT_EQUAL(state_named(chart, "h")->kind, STATE_DEEP_HISTORY);
    CU_ASSERT_EQUAL(state_named(chart, "b")->kind, STATE_ATOMIC);
    CU_ASSERT_STRING_EQUAL(chart->stem, "chart");
    CU_ASSERT_EQUAL(chart->notes.count + chart->skipped.count, 0);
}

static void test_transitions_keep_document_order(void) {
    Chart *chart = body_chart("<state id='a'><state id='b'><transition event='x.* y. *'/></state>"
                              "<transition type='internal' target='b' cond='n &lt; 2'/></state>");
    CU_ASSERT_EQUAL_FATAL(chart->transitions.count, 2);
    const Transition *second = chart->transitions.items[1];
    CU_ASSERT_STRING_EQUAL(names_join(chart->transitions.items[0]->events, " "), "x y *");
    CU_ASSERT(second->number == 1 && second->internal && second->events.count == 0);
    CU_ASSERT_EQUAL(second->condition->op, OPERATOR_LESS);
}

static void test_descriptors_match_whole_tokens(void) {
    CU_ASSERT(descriptor_matches("error", "error.execution"));
    CU_ASSERT(descriptor_matches("*", "any"));
    CU_ASSERT_FALSE(descriptor_matches("error", "errors"));
    CU_ASSERT_FALSE(descriptor_matches("error.execution", "error"));
}

static void count_action(Action *action, void *count) {
    (void)action;
    ++*(int *)count;
}

static void test_branches_and_loops(void) {
    Block block = entry_block("<if cond='x'><raise event='a'/><elseif cond='y'/><else/>"
                              "<foreach array='v' item='i'><log expr='i'/></foreach></if>");
    const Action *action = block.items[0];
    CU_ASSERT_EQUAL_FATAL(action->branches.count, 3);
    CU_ASSERT_STRING_EQUAL(action->branches.items[0].body.items[0]->event, "a");
    CU_ASSERT_EQUAL(action->branches.items[1].body.count, 0);
    CU_ASSERT_PTR_NULL(action->branches.items[2].condition);
    int count = 0;
    block_walk(block, count_action, &count);
    CU_ASSERT_EQUAL(count, 4);
}

static void test_send_payload(void) {
    Send send = entry_block("<send eventexpr='e' delay='1s' namelist='a \"b'>"
                            "<param name='p' location='c'/></send>")
                    .items[0]
                    ->send;
    CU_ASSERT_EQUAL(send.event->kind, NODE_NAME);
    CU_ASSERT_STRING_EQUAL(send.delay->constant.string, "1s");
    CU_ASSERT_PTR_NULL(send.target);
    CU_ASSERT_EQUAL_FATAL(send.payload.parameters.count, 3);
    CU_ASSERT_STRING_EQUAL(send.payload.parameters.items[0].value->name, "a");
    CU_ASSERT_EQUAL(send.payload.parameters.items[1].value->kind, NODE_INVALID);
    CU_ASSERT_STRING_EQUAL(send.payload.parameters.items[2].value->name, "c");
}

static void test_values_and_nested_charts(void) {
    Chart *chart = body_chart("<datamodel><data id='j'>[1, 2]</data><data id='x'><b/></data>"
                              "<data id='n'/></datamodel><state id='a'><invoke autoforward='true'>"
                              "<content><scxml><final id='a'/></scxml></content><finalize/>"
                              "</invoke></state>");
    const Data *data = chart->root->data.items;
    CU_ASSERT_EQUAL(data[0].value->kind, NODE_ARRAY);
    CU_ASSERT(data[1].value->kind == NODE_DOCUMENT && !data[1].value->chart);
    CU_ASSERT_PTR_NULL(data[2].value);
    const Invoke *invoke = state_named(chart, "a")->invokes.items[0];
    CU_ASSERT(invoke->autoforward && invoke->has_finalize);
    CU_ASSERT_EQUAL(state_named(invoke->payload.content->chart, "a")->kind, STATE_FINAL);
}

static void test_made_up_ids_are_unique(void) {
    Chart *chart = body_chart("<state/><state/><state id='x'/><state id='x'/>");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->root->children), "state@2 state@2-2 x x@2");
}

static void test_unknown_target_is_refused_at_its_place(void) {
    ASSERT_CONTAINS(
        FAILURE_OF(body_chart("<state id='idle'>\n<transition target='idle idel'/></state>")),
        "no state has the id 'idel'; did you mean 'idle'?");
    ASSERT_PLACE(last_failure.at, 3, 26);
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<state initial='B'><state id='b'/></state>")),
                    "did you mean 'b'?");
}

static void test_defects_are_refused(void) {
    static const char *const cases[][2] = {
        {"<state id='a'><transition target='a'/></state><state id='a'/>", "'a' is ambiguous"},
        {"<state id='a'><transition cond='In(\"a\")'/></state><state id='a'/>", "ambiguous"},
        {"<state id='a'><transition event='done.state.a'/></state><state id='a'/>", "ambiguous"},
        {"<state id='a'><transition target='a b'/></state><state id='b'/>", "cannot both"},
        {"<parallel id='p'><state id='a'/><transition target='a p'/></parallel>", "cannot both"},
        {"<parallel><history id='h'/><state id='a'/><transition target='h a'/></parallel>",
         "cannot both"},
        {"<state id='a' initial='b'><state/></state><state id='b'/>", "'b' is not inside 'a'"},
        {"<state id='a'><history><transition target='a'/></history><state/></state>",
         "the history's default 'a' is not inside 'a'"},
        {"<state><history id='g'><transition target='h'/></history>"
         "<history id='h'><transition target='g'/></history><state/></state>",
         "cycle of histories"},
        {"<state><onexit><if cond='x'><else/><else/></if></onexit></state>", "after the <else>"},
        {"<state><onexit><raise/></onexit></state>", "names no event"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(FAILURE_OF(body_chart(cases[i][0])), cases[i][1]);
    ASSERT_CONTAINS(FAILURE_OF(document_chart("<html/>")), "its root is <html>");
}

static void test_targets_in_separate_regions_are_legal(void) {
    Chart *chart = body_chart("<parallel><state><history id='h'/><state/></state><state id='b'/>"
                              "<transition target='b h b'/></parallel>");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->transitions.items[0]->targets), "b h");
}

static void test_durations(void) {
    static const struct {
        const char *text;
        double milliseconds;
    } legal[] = {{".5s", 500}, {"1.1s", 1100}, {"1e3ms", 1000},
                 {"2S", 2000}, {" 40 ", 40},   {"0.5ms", 0.5}};
    static const char *const illegal[] = {"",   "s",    ".s",  "-1s",   "1 s",
                                          "1m", "0x10", "inf", "1e999s"};
    double milliseconds;
    for (int i = 0; i < COUNT_OF(legal); i++)
        CU_ASSERT(duration_parse(legal[i].text, &milliseconds) &&
                  milliseconds == legal[i].milliseconds);
    for (int i = 0; i < COUNT_OF(illegal); i++)
        CU_ASSERT_FALSE(duration_parse(illegal[i], &milliseconds));
}

SUITE(chart, TEST(test_tree_is_numbered_in_document_order),
      TEST(test_transitions_keep_document_order), TEST(test_descriptors_match_whole_tokens),
      TEST(test_branches_and_loops), TEST(test_send_payload), TEST(test_values_and_nested_charts),
      TEST(test_made_up_ids_are_unique), TEST(test_unknown_target_is_refused_at_its_place),
      TEST(test_defects_are_refused), TEST(test_targets_in_separate_regions_are_legal),
      TEST(test_durations))
