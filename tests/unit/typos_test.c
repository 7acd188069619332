#include "analyse/typos.h"
#include "read/load.h"
#include "suite.h"

static Chart *chart_of(const char *body) {
    static int made;
    return chart_read(scratch_file(
        string_format("typos%d.scxml", made++),
        string_format("<scxml xmlns='http://www.w3.org/2005/07/scxml'>\n%s</scxml>", body)));
}

static const char *state_with(const char *actions, const char *awaited) {
    const char *transition = *awaited ? string_format("<transition event='%s'/>", awaited) : "";
    return string_format("<state id='s'><onentry>%s</onentry>\n%s</state>", actions, transition);
}

static EventTypos typos_in(const char *body) {
    Charts charts = {0};
    PUSH(charts, chart_of(body));
    return typos_find_events(charts);
}

static const char *summary(EventTypos typos) {
    Names pairs = {0};
    EACH (typo, typos)
        PUSH(pairs, string_format("%s>%s", typo.event, typo.meant));
    return names_join(pairs, " ");
}

static void check(const char *sent, const char *awaited, const char *expected) {
    Text raises = {0};
    Names names = string_words(sent);
    EACH (name, names)
        text_print(&raises, "<raise event='%s'/>", name);
    const char *found = summary(typos_in(state_with(text_string(&raises), awaited)));
    ASSERT_CONTAINS(string_format("%s/%s: %s;", sent, awaited, found),
                    string_format("%s/%s: %s;", sent, awaited, expected));
}

static void test_each_kind_of_slip(void) {
    check("gate.shut gate.sht", "gate.shut", "gate.sht>gate.shut");
    check("gate.shutt", "gate.shut", "gate.shutt>gate.shut");
    check("gate.sjut", "gate.shut *", "gate.sjut>gate.shut");
    check("gate.suht", "gate.shut", "gate.suht>gate.shut");
    check("gate.shut", "gate.shut Gate_Shut", "Gate_Shut>gate.shut");
    check("пуск пск", "пуск", "пск>пуск");
    check("", "receive recieve", "recieve>receive");
    check("", "lowFuel lowfuel", "lowfuel>lowFuel");
    check("", "error.excution", "error.excution>error.execution");
}

static void test_different_names_are_left_alone(void) {
    check("gate.shut gate.sht", "gate", "");
    check("gate.shut", "gate gates.shut.x", "");
    check("lamp1 lamp.12", "lamp2 lamp.1.2 lamp.21", "");
    check("lampA on", "lampB in", "");
    check("", "error.executions", "");
    check("ping", "pong", "");
    check("taken", "take taken", "");
    check("", "start smart close closed lower power", "");
    check("", "key.a key.A halt _halt", "");
    check("打开车门", "打开车窗", "");
}

static void test_sends_to_the_host_do_not_count(void) {
    const char *sends[] = {"target='http://h'", "type='mqtt'", "targetexpr='t'",
                           "target='#_parent'"};
    for (int i = 0; i < COUNT_OF(sends); i++) {
        const char *send = string_format("<send event='opne' %s/>", sends[i]);
        CU_ASSERT_EQUAL(typos_in(state_with(send, "open")).count, 0);
    }
    CU_ASSERT_EQUAL(typos_in(state_with("<send event='opne' delay='1s'/>", "open")).count, 1);
}

static void test_finding_names_both_places(void) {
    Charts charts = {0};
    PUSH(charts, chart_of(state_with("", "open")));
    PUSH(charts, chart_of(state_with("<send event='opne' target='#_parent'/>", "")));
    EventTypos typos = typos_find_events(charts);
    CU_ASSERT_EQUAL_FATAL(typos.count, 1);
    CU_ASSERT(typos.items[0].chart == charts.items[1] && typos.items[0].at.line == 2);
    CU_ASSERT_STRING_EQUAL(typos.items[0].state->id, "s");
    ASSERT_CONTAINS(typos.items[0].message, "'opne' is sent but never awaited, and 'open' (");
    ASSERT_CONTAINS(typos.items[0].message, ".scxml:3) the reverse");
}

static void test_one_among_many(void) {
    Text awaited = {0};
    for (int i = 0; i < 20000; i++)
        text_print(&awaited, "signal%d ", i);
    EventTypos typos = typos_in(state_with("<raise event='singal19999'/>", text_string(&awaited)));
    CU_ASSERT_STRING_EQUAL(summary(typos), "singal19999>signal19999");
}

static void test_typos_of_variables(void) {
    Names declared = string_words("size counter level1 счётчик");
    ASSERT_CONTAINS(typo_of("conuter", declared), "counter");
    ASSERT_CONTAINS(typo_of("countr", declared), "counter");
    ASSERT_CONTAINS(typo_of("Counter", declared), "counter");
    ASSERT_CONTAINS(typo_of("sizes", declared), "size");
    ASSERT_CONTAINS(typo_of("счетчик", declared), "счётчик");
    Names innocent = string_words("sise count counter counter2 level2 level");
    EACH (name, innocent)
        CU_ASSERT_PTR_NULL(typo_of(name, declared));
}

SUITE(typos, TEST(test_each_kind_of_slip), TEST(test_different_names_are_left_alone),
      TEST(test_sends_to_the_host_do_not_count), TEST(test_finding_names_both_places),
      TEST(test_one_among_many), TEST(test_typos_of_variables))
