/* Charts that depart from the standard: what is noted, what is skipped and what is silent. */
#include "reading.h"

static const char *first_targets(const Chart *chart) {
    return ids_of(chart->transitions.items[0]->targets);
}

static void test_any_namespace(void) {
    static const char *const documents[] = {
        "<scxml><state id='a'/></scxml>",
        "<scxml xmlns='urn:old'><state id='a'/></scxml>",
        "<s:scxml xmlns:s='http://www.w3.org/2005/07/scxml'><s:state id='a'/></s:scxml>",
        "<s:scxml><s:state id='a'/></s:scxml>",
        "<SCXML><State ID='a'/></SCXML>",
    };
    for (int i = 0; i < COUNT_OF(documents); i++)
        CU_ASSERT_STRING_EQUAL(ids_of(document_chart(documents[i])->root->children), "a");
}

static void test_languages(void) {
    CU_ASSERT_EQUAL(document_chart("<scxml datamodel='null'/>")->language, LANGUAGE_ECMASCRIPT);
    CU_ASSERT_EQUAL(document_chart("<scxml datamodel='cplusplus:A:a.h'/>")->language,
                    LANGUAGE_CPLUSPLUS);
    CU_ASSERT_EQUAL(document_chart("<scxml datamodel='xpath'/>")->language, LANGUAGE_OTHER);
}

static void test_metadata_is_silent(void) {
    Chart *chart = body_chart("<datamodel><data id='d'><qt:editorinfo/></data></datamodel>"
                              "<state id='a' x='1' viz:rgb='f00'><metadata><state/></metadata>"
                              "<onentry><qt:editorinfo/><comment>hi</comment></onentry></state>");
    CU_ASSERT_EQUAL(chart->notes.count + chart->skipped.count, 0);
    CU_ASSERT_PTR_NULL(chart->root->data.items[0].value);
    CU_ASSERT_EQUAL(state_named(chart, "a")->on_entry.items[0].count, 0);
}

static void test_custom_actions_mention_their_names(void) {
    Block block = entry_block("<my:assign xmlns:my='urn:my' to='lamp'>level</my:assign><beep/>");
    CU_ASSERT_EQUAL_FATAL(block.count, 2);
    CU_ASSERT(block.items[0]->kind == ACTION_CUSTOM && block.items[1]->kind == ACTION_CUSTOM);
    CU_ASSERT_STRING_EQUAL(names_join(block.items[0]->value->names, " "), "lamp level");
}

static void test_draft_structure(void) {
    Chart *chart = document_chart(
        "<scxml initialstate='b'><state id='a'/><state id='b'>"
        "<transition event='c.done'><target next='a'/></transition>"
        "<transition><target><state id='n'/></target></transition><transition><exit/></transition>"
        "<state id='c'><state id='f' final='true'/></state></state></scxml>");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->root->initial->targets), "b");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->root->children), "a b n @exit");
    CU_ASSERT_STRING_EQUAL(first_targets(chart), "a");
    CU_ASSERT_STRING_EQUAL(chart->transitions.items[0]->events.items[0], "done.state.c");
    CU_ASSERT_EQUAL(chart->transitions.items[2]->targets.items[0]->kind, STATE_FINAL);
    CU_ASSERT_EQUAL(state_named(chart, "f")->kind, STATE_FINAL);
    CU_ASSERT_EQUAL(chart->skipped.count, 0);
}

static void test_a_standard_chart_keeps_its_done_events(void) {
    Chart *chart = body_chart("<state id='c'><final/><transition event='c.done'/></state>");
    CU_ASSERT_STRING_EQUAL(chart->transitions.items[0]->events.items[0], "c.done");
}

static void test_draft_variables(void) {
    Chart *chart = body_chart("<datamodel><data name='d'/></datamodel><state id='a'><onentry>"
                              "<var name='v' expr='_data.d'/><assign name='d' expr='_eventdata'/>"
                              "</onentry></state>");
    Block block = state_named(chart, "a")->on_entry.items[0];
    CU_ASSERT_EQUAL_FATAL(chart->root->data.count, 2);
    CU_ASSERT_STRING_EQUAL(chart->root->data.items[1].name, "v");
    CU_ASSERT_STRING_EQUAL(block.items[0]->location->name, "v");
    CU_ASSERT_STRING_EQUAL(block.items[0]->value->name, "d");
    CU_ASSERT_STRING_EQUAL(block.items[1]->value->a->name, "_event");
}

static void test_a_declared_data_object_is_kept(void) {
    Chart *chart = body_chart("<datamodel><data id='_data'/></datamodel>"
                              "<state><transition cond='_data.x'/></state>");
    CU_ASSERT_EQUAL(chart->transitions.items[0]->condition->kind, NODE_MEMBER);
}

static void test_draft_sends(void) {
    Block block =
        entry_block("<send event=\"'go'\" targettype='x' sendid=\"'t'\" delay='2 min'/>"
                    "<cancel sendid=\"'t'\"/><raise event='e'><param name='p' expr='1'/></raise>");
    Send send = block.items[0]->send;
    CU_ASSERT_STRING_EQUAL(send.event->constant.string, "go");
    CU_ASSERT_STRING_EQUAL(send.type->constant.string, "x");
    CU_ASSERT_STRING_EQUAL(send.delay->constant.string, "120000ms");
    CU_ASSERT_STRING_EQUAL(send.id, block.items[1]->value->constant.string);
    CU_ASSERT_STRING_EQUAL(block.items[2]->send.target->constant.string, "#_internal");
}

static void test_nested_branches(void) {
    const Action *action = entry_block("<if cond='a'><elif cond='b'><log/></elif>"
                                       "<else><log/><log/></else></if>")
                               .items[0];
    CU_ASSERT_EQUAL_FATAL(action->branches.count, 3);
    EACH (branch, action->branches)
        CU_ASSERT_EQUAL(branch.body.count, branch_at);
}

static void test_history_without_default(void) {
    Chart *chart =
        body_chart("<state initial='b'><history id='g'/><state id='a'/><state id='b'/></state>"
                   "<state initial='h'><history id='h'/><state id='c'/></state>"
                   "<parallel><history id='i'/><state id='d'/><state id='e'/></parallel>");
    CU_ASSERT_STRING_EQUAL(ids_of(state_named(chart, "g")->initial->targets), "b");
    CU_ASSERT_STRING_EQUAL(ids_of(state_named(chart, "h")->initial->targets), "c");
    CU_ASSERT_STRING_EQUAL(ids_of(state_named(chart, "i")->initial->targets), "d e");
    CU_ASSERT_EQUAL(chart->notes.count, 1);
}

static void test_what_stands_in_the_root(void) {
    Chart *chart = body_chart("<onentry><log/></onentry><onexit><log/></onexit>"
                              "<transition event='e' target='f'/><state/><final id='f'/>");
    CU_ASSERT_EQUAL(chart->script.count, 1);
    CU_ASSERT_EQUAL(state_named(chart, "f")->on_exit.count, 1);
    CU_ASSERT(chart->root->children.items[0]->transitions.items[0]->internal);
    CU_ASSERT_EQUAL(body_chart("")->root->children.count, 1);
}

static void test_odd_ids(void) {
    Chart *chart = body_chart("<state id='Wait for é'><transition target='Wait for é'/></state>");
    CU_ASSERT_STRING_EQUAL(first_targets(chart), "Wait for é");
}

static void test_fragments(void) {
    Chart *chart =
        document_chart("<state id='a'><transition target='out'/><transition target='a'/></state>");
    CU_ASSERT(chart->fragment && chart->transitions.count == 1);
    ASSERT_CONTAINS(remarks_text(chart->skipped), "the transition to 'out'");
    CU_ASSERT(body_chart("<final><onentry><send event='e' target='#_parent'/></onentry></final>")
                  ->fragment);
    CU_ASSERT_FALSE(body_chart("<state/>")->fragment);
}

static void test_what_is_noted(void) {
    static const char *const cases[][2] = {
        {"<state><transition condition='x'/></state>",
         "'condition' on <transition> is read as 'cond'"},
        {"<state init='a'><state id='a'/></state>", "'init' on <state>"},
        {"<state><state/><state id='a' initial='true'/></state>", "its parent's initial"},
        {"<parallel initial='a'><state id='a'/></parallel>",
         "'initial' of a <parallel> is ignored"},
        {"<state initial='b'/>", "with no children is ignored"},
        {"<state><invoke flavour='x'/></state>", "are ignored: flavour"},
        {"<datamodel><proof>x</proof></datamodel><state/>", "<proof> is ignored"},
        {"<state><transition event='a, b'/></state>", "commas"},
        {"<script src='absent.js'/><state/>", "'absent.js' is not read"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Chart *chart = body_chart(cases[i][0]);
        ASSERT_CONTAINS(remarks_text(chart->notes), cases[i][1]);
        CU_ASSERT_EQUAL(chart->skipped.count, 0);
    }
}

static void test_what_is_skipped(void) {
    static const char *const cases[][2] = {
        {"<state><x:group><state/></x:group></state>", "<x:group> inside <state>"},
        {"<state flavour='x'/>", "'flavour' of <state>"},
        {"<state><proof>x</proof></state>", "<proof> inside <state>"},
        {"<state><history><x:hop/></history><state/></state>", "<x:hop> inside <history>"},
        {"<state><transtion/></state>", "did you mean 'transition'?"},
        {"<state id='a'><transition taget='a'/></state>", "did you mean 'target'?"},
        {"<state><transition guard='x'/></state>", "may be a guard"},
        {"<state><onentry><asign/></onentry></state>", "did you mean 'assign'?"},
        {"<state><onentry><x:try><raise event='e'/></x:try></onentry></state>",
         "inside the custom"},
        {"<state><initial/><initial/><state/></state>", "<initial> inside <state>"},
        {"<state><onentry cond='x'/></state>", "'cond' of <onentry>"},
        {"<state><raise event='e'/></state>", "<raise> inside <state>"},
        {"<parallel initial='b'><state><state/><state id='b'/></state></parallel>", "'initial'"},
        {"<state><initial><transition cond='x' target='a'/></initial><state id='a'/></state>",
         "guard"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(remarks_text(body_chart(cases[i][0])->skipped), cases[i][1]);
}

static void test_departures_without_a_note(void) {
    static const char *const cases[][2] = {
        {"<state><transition/></state>", "<transition> has no 'event' or 'cond' or 'target'"},
        {"<state><transition event='e' cond=''/></state>", "'cond' on <transition> is empty"},
        {"<state id='a b'/>", "is not an XML name"},
        {"<state x='1'/>", "<state> has 'x'"},
        {"<parallel><final/></parallel>", "<final> is inside <parallel>"},
        {"<state><datamodel/><datamodel/></state>", "a second <datamodel>"},
        {"<state><onentry><log level='1'/></onentry></state>", "<log> has 'level'"},
        {"<state><onentry><x:beep/></onentry></state>", "a custom action"},
        {"<state><invoke><finalize><raise event='e'/></finalize></invoke></state>",
         "<raise> is inside <finalize>"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(remarks_text(body_chart(cases[i][0])->departures), cases[i][1]);
}

static void test_an_unknown_guard_is_free(void) {
    Chart *chart = body_chart("<state><transition when='x'/></state>");
    CU_ASSERT_EQUAL(chart->transitions.items[0]->condition->kind, NODE_OPAQUE);
}

SUITE(dialect, TEST(test_any_namespace), TEST(test_languages), TEST(test_metadata_is_silent),
      TEST(test_custom_actions_mention_their_names), TEST(test_draft_structure),
      TEST(test_a_standard_chart_keeps_its_done_events), TEST(test_draft_variables),
      TEST(test_a_declared_data_object_is_kept), TEST(test_draft_sends), TEST(test_nested_branches),
      TEST(test_history_without_default), TEST(test_what_stands_in_the_root), TEST(test_odd_ids),
      TEST(test_fragments), TEST(test_what_is_noted), TEST(test_what_is_skipped),
      TEST(test_departures_without_a_note), TEST(test_an_unknown_guard_is_free))
