/* Charts that name other files. */
#include "base/limits.h"
#include "read/load.h"
#include "read/reference.h"
#include "reading.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static void test_include_of_a_chart(void) {
    scratch_file("read/sub dir/part.scxml", "<scxml initial='y'><state id='x'/>\n<state id='y'>"
                                            "<xi:include href='../leaf.xml'/></state></scxml>");
    scratch_file("read/leaf.xml", "<transition target='a'/>");
    Chart *chart = body_chart("<state id='a'><xi:include href='sub%20dir/part.scxml'/></state>");
    CU_ASSERT_STRING_EQUAL(ids_of(state_named(chart, "a")->initial->targets), "y");
    ASSERT_CONTAINS(state_named(chart, "y")->at.source->path, "part.scxml");
    ASSERT_PLACE(state_named(chart, "y")->at, 2, 1);
    CU_ASSERT_EQUAL(state_named(chart, "y")->transitions.count, 1);
}

static void test_state_source_with_a_fragment(void) {
    scratch_file("read/library.xml", "<scxml><state id='one'><state id='x'/></state>"
                                     "<state id='two'><state id='y'/></state></scxml>");
    Chart *chart = body_chart("<state id='a' src='file:library.xml#two'/>"
                              "<state id='b' src='qrc:/charts/library.xml#one'/>");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->states), " a y b x");
}

static void test_xml_base(void) {
    scratch_file("read/leaf.xml", "<state id='wrong'/>");
    scratch_file("read/base/leaf.xml", "<state id='near'/>");
    scratch_file("read/base/deep/leaf.xml", "<state id='far'/>");
    scratch_file("read/base/list.xml", "<scxml xml:base='deep/'><state id='listed'>"
                                       "<xi:include href='leaf.xml'/></state></scxml>");
    Chart *chart = body_chart("<state id='a' xml:base='base/any.xml'>"
                              "<xi:include xml:base='deep/..' href='leaf.xml'/>"
                              "<xi:include href='list.xml' xpointer='listed'/></state>");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->states), " a near listed far");
    CU_ASSERT_EQUAL(chart->skipped.count, 0);
    chart = body_chart("<state/><xi:include xml:base='https://charts.invalid/' href='leaf.xml'/>");
    ASSERT_CONTAINS(remarks_text(chart->skipped), "network");
    const char *many = string_format("<state xml:base='%s/'>%s</state>", text_repeated("x", 100000),
                                     text_repeated("<state xml:base='y/'/>", 400));
    ASSERT_CONTAINS(FAILURE_OF(body_chart(many)), "MB in all");
}

static void test_a_base_is_joined_as_a_uri_is(void) {
    scratch_file("read/leaf.xml", "<state id='leaf'/>");
    Chart *chart = body_chart("<xi:include xml:base='no/such/' href='../../leaf.xml'/>");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->states), " leaf");
    chart = body_chart("<state/><xi:include xml:base='https://charts.invalid/' href='/leaf.xml'/>");
    ASSERT_CONTAINS(remarks_text(chart->skipped), "network");
}

static const char *include_or(const char *href, const char *fallback) {
    return string_format("<xi:include href='%s'><xi:fallback>%s</xi:fallback></xi:include>", href,
                         fallback);
}

static const char *initial_with(const char *content) {
    Chart *chart = body_chart(string_format("<state id='a'>%s</state>", content));
    return ids_of(state_named(chart, "a")->initial->targets);
}

static void test_an_initial_state_comes_only_with_its_root(void) {
    scratch_file("read/pair.xml", "<scxml initial='y'><state id='x'/><state id='y'/></scxml>");
    CU_ASSERT_STRING_EQUAL(initial_with(include_or("absent.xml", "<xi:include href='pair.xml'/>")),
                           "y");
    CU_ASSERT_STRING_EQUAL(initial_with("<xi:include href='pair.xml' xpointer='xpointer(/*/*)'/>"),
                           "x");
}

static void test_a_fallback_for_an_address_leaves_doubt(void) {
    Chart *chart = body_chart(include_or("https://charts.invalid/a.xml", "<state id='spare'/>"));
    CU_ASSERT_STRING_EQUAL(ids_of(chart->states), " spare");
    ASSERT_CONTAINS(remarks_text(chart->skipped), "network");
}

static void test_element_pointers(void) {
    static const char *const pointers[][2] = {{"element(/1)", "one two"},
                                              {"element(/1/2)", "two"},
                                              {"element(two)", "two"},
                                              {"element(two/2)", "y"},
                                              {"element(/1/2/1)", "x"},
                                              {"named", "y"},
                                              {"element(/1/3) element(one)", "one"},
                                              {"element(/2)", ""},
                                              {"element(/1/0)", ""},
                                              {"element(none/1)", ""},
                                              {"element()", ""},
                                              {"element(/1/99999999999999999999)", ""},
                                              {"element(/1/1x)", ""}};
    scratch_file("read/parts.xml", "<scxml><!-- no element --><state id='one'/>\n<state id='two'>"
                                   "<state id='x'/><state id='y' xml:id='named'/></state></scxml>");
    for (int i = 0; i < COUNT_OF(pointers); i++) {
        Chart *chart = body_chart(string_format(
            "<state id='a'><xi:include href='parts.xml' xpointer='%s'/></state>", pointers[i][0]));
        CU_ASSERT_STRING_EQUAL(ids_of(state_named(chart, "a")->children), pointers[i][1]);
        CU_ASSERT_EQUAL(chart->skipped.count, !*pointers[i][1]);
    }
}

static void test_each_inclusion_refers_to_its_own_states(void) {
    scratch_file("read/twice.xml", "<state id='x'><transition target='x'/></state>");
    const char *twice = "<parallel src='twice.xml'/><parallel src='twice.xml'/>";
    Chart *chart = body_chart(twice);
    CU_ASSERT_EQUAL(chart->transitions.count, 2);
    EACH (transition, chart->transitions)
        CU_ASSERT_PTR_EQUAL(transition->targets.items[0], transition->source);
    ASSERT_CONTAINS(FAILURE_OF(body_chart(string_format("%s<transition target='x'/>", twice))),
                    "'x' is ambiguous");
}

static void test_included_text_keeps_its_place(void) {
    scratch_file("read/word.txt", "two");
    Chart *chart =
        body_chart("<data id='d'>one <xi:include href='word.txt' parse='text'/> three</data>");
    CU_ASSERT_STRING_EQUAL(chart->root->data.items[0].value->constant.string, "one two three");
    const char *spare = include_or("absent.txt", "<xi:include href='word.txt' parse='text'/>!");
    chart = body_chart(string_format("<data id='d'>one %s three</data>", spare));
    CU_ASSERT_STRING_EQUAL(chart->root->data.items[0].value->constant.string, "one two! three");
}

static void test_text_sources(void) {
    scratch_file("read/code.js", "var n = 1;");
    scratch_file("read/value.json", "[1]");
    Chart *chart =
        body_chart("<script src='code.js'/><script><xi:include href='code.js' parse='text'/>"
                   "</script><datamodel><data id='v' src='value.json'/>"
                   "<data id='w' src='absent.json'/></datamodel><state/>");
    EACH (action, chart->script)
        CU_ASSERT_STRING_EQUAL(action->value->items.items[0]->name, "n");
    CU_ASSERT_EQUAL(chart->root->data.items[0].value->kind, NODE_ARRAY);
    CU_ASSERT_EQUAL(chart->root->data.items[1].value->kind, NODE_OPAQUE);
}

static void test_missing_include_is_skipped(void) {
    Chart *chart =
        body_chart("<state><transition target='b'/></state><xi:include href='absent.xml'/>");
    ASSERT_CONTAINS(remarks_text(chart->skipped), "'absent.xml': there is no such file");
    ASSERT_CONTAINS(remarks_text(chart->skipped), "the transition to 'b'");
    chart = body_chart(
        "<xi:include href='absent.xml'><xi:fallback><state id='f'/></xi:fallback></xi:include>");
    CU_ASSERT_STRING_EQUAL(ids_of(chart->root->children), "f");
}

static void test_an_address_is_not_a_file(void) {
    ASSERT_CONTAINS(reference_resolve("https://charts.invalid/a.xml", (Location){0}).why_not,
                    "network");
}

static void test_cycles_are_refused(void) {
    scratch_file("read/loop.xml", "<state><xi:include href='chart.scxml'/></state>");
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<xi:include href='loop.xml'/>")), "include cycle");
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<state id='a' src='#a'/>")), "include cycle");
    ASSERT_CONTAINS(
        FAILURE_OF(body_chart("<datamodel><data id='d' src='chart.scxml'/></datamodel>")), "cycle");
}

static void test_include_limits(void) {
    scratch_file("read/small.xml", "<state/>");
    const char *many = text_repeated("<xi:include href='small.xml'/>", LIMIT_INCLUDES + 1);
    ASSERT_CONTAINS(FAILURE_OF(body_chart(many)), "more includes than the limit");
    for (int i = 0; i <= LIMIT_INCLUDE_NESTING; i++)
        scratch_file(string_format("read/%d.xml", i),
                     string_format("<state src='%d.xml'/>", i + 1));
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<state src='0.xml'/>")), "includes are nested deeper");
    CU_ASSERT_EQUAL(truncate(scratch_file("read/huge.js", ""), LIMIT_FILE_BYTES + 1), 0);
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<script src='huge.js'/>")), "MB in all");
}

static void test_pipes_are_refused(void) {
    CU_ASSERT_EQUAL(mkfifo(string_format("%s.pipe", scratch_file("read/a", "")), 0600), 0);
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<script src='a.pipe'/>")), "a device or a pipe");
}

static void test_files_outside_the_tree_need_allowing(void) {
    chart_forget_files();
    const char *outside = scratch_file("read-not/part.xml", "<state id='o'/>");
    CU_ASSERT_EQUAL(symlink(outside, string_format("%s.link", scratch_file("read/b", ""))), 0);
    const char *path = scratch_file("read/outer.scxml",
                                    "<scxml><xi:include href='../read-not/part.xml'/></scxml>");
    char *working = getcwd(NEW_ARRAY(char, PATH_MAX), PATH_MAX);
    CU_ASSERT_EQUAL(chdir("/"), 0);
    ASSERT_CONTAINS(FAILURE_OF(chart_read(path)), "--allow");
    ASSERT_CONTAINS(FAILURE_OF(body_chart("<state src='b.link'/>")), "outside the chart's tree");
    reference_allow_folder(string_format("%s/read-not", scratch_directory()));
    CU_ASSERT_PTR_NULL(FAILURE_OF(chart_read(path)));
    chart_forget_files();
    CU_ASSERT_EQUAL(chdir(scratch_directory()), 0);
    CU_ASSERT_PTR_NULL(FAILURE_OF(chart_read(path)));
    CU_ASSERT(working && chdir(working) == 0);
    chart_forget_files();
}

static void test_invoked_charts(void) {
    scratch_file("read/child.scxml", "<scxml><final id='f'/></scxml>");
    scratch_file("read/Service.java", "class Service {}");
    Chart *parent = body_chart("<state/>");
    const char *why_not;
    const Chart *child = chart_read_invoked("file:child.scxml", parent->at, &why_not);
    CU_ASSERT(child && string_equal(child->stem, "child"));
    CU_ASSERT_PTR_EQUAL(chart_read_invoked("./child.scxml", parent->at, &why_not), child);
    CU_ASSERT_PTR_EQUAL(chart_read_invoked("chart.scxml", parent->at, &why_not), parent);
    CU_ASSERT_PTR_NULL(chart_read_invoked("Service.java", parent->at, &why_not));
    ASSERT_CONTAINS(why_not, "not an SCXML file");
    CU_ASSERT_PTR_NULL(chart_read_invoked("absent.scxml", parent->at, &why_not));
    ASSERT_CONTAINS(why_not, "no such file");
}

SUITE(include, TEST(test_include_of_a_chart), TEST(test_xml_base), TEST(test_element_pointers),
      TEST(test_a_base_is_joined_as_a_uri_is), TEST(test_an_initial_state_comes_only_with_its_root),
      TEST(test_a_fallback_for_an_address_leaves_doubt), TEST(test_state_source_with_a_fragment),
      TEST(test_each_inclusion_refers_to_its_own_states), TEST(test_included_text_keeps_its_place),
      TEST(test_text_sources), TEST(test_missing_include_is_skipped),
      TEST(test_an_address_is_not_a_file), TEST(test_cycles_are_refused), TEST(test_include_limits),
      TEST(test_pipes_are_refused), TEST(test_files_outside_the_tree_need_allowing),
      TEST(test_invoked_charts))
