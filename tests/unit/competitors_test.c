#include "analyse/competitors.h"
#include "read/load.h"
#include "suite.h"

/* `expected` lists the competitors of one transition by number, with ! if certain and ^ if
 * preempting. */
static void check(const char *body, int subject, const char *expected) {
    static int made;
    const Chart *chart = chart_read(scratch_file(
        string_format("competitors%d.scxml", made++),
        string_format("<scxml xmlns='http://www.w3.org/2005/07/scxml'>%s<final id='end'/></scxml>",
                      body)));
    Competitors competitors = competitors_find(chart)[subject];
    Names found = {0};
    EACH (competitor, competitors)
        PUSH(found, string_format("%d%s%s", competitor.transition->number,
                                  competitor.certain ? "!" : "", competitor.preempts ? "^" : ""));
    ASSERT_CONTAINS(string_format("[%s]", names_join(found, " ")), string_format("[%s]", expected));
}

static void test_earlier_transitions_of_the_state(void) {
    const char *chart = "<state><transition event='a.b' cond='x'/><transition event='a'/>"
                        "<transition event='ab'/><transition event='a.b'/>"
                        "<transition event='a c'/><transition event='*'/></state>";
    check(chart, 0, "");
    check(chart, 1, "0");
    check(chart, 2, "");
    check(chart, 3, "1! 0");
    check(chart, 4, "1 0 3");
    check(chart, 5, "0 1 2 3");
}

static void test_eventless_transitions_leave_first(void) {
    const char *chart = "<state><transition target='end'/><state><transition event='a'/>"
                        "<transition cond='x' target='end'/><transition target='end'/></state>"
                        "<state><transition event='a'/></state></state>";
    check(chart, 1, "3!");
    check(chart, 2, "");
    check(chart, 3, "2");
    check(chart, 4, "0!");
}

static void test_descendants_are_asked_first(void) {
    check("<state><transition event='a'/><state><transition event='*'/></state></state>", 0, "1!");
    check("<state><transition event='a'/><state><transition event='a' cond='x'/></state>"
          "<state><transition event='a'/></state></state>",
          0, "2 1");
}

static void test_earlier_regions_win_conflicts(void) {
    const char *chart = "<parallel><state><state id='a'>"
                        "<transition event='in' target='a'/><transition event='out' target='end'/>"
                        "<transition event='none'/></state></state><state><state id='b'>"
                        "<transition event='in' cond='x' target='b'/>"
                        "<transition event='out' target='b'/>"
                        "<transition event='in none' target='end'/></state></state></parallel>";
    check(chart, 0, "");
    check(chart, 3, "");
    check(chart, 4, "1^");
    check(chart, 5, "3 0^");
}

static void test_the_certain_competitor_is_found_among_many(void) {
    Text chart = {0};
    for (int i = 0; i < 2000; i++)
        text_print(&chart, "<transition event='a'%s/>", i == 1000 ? "" : " cond='x'");
    check(string_format("<state>%s</state>", text_string(&chart)), 1999, "1000! 0 1 2");
}

SUITE(competitors, TEST(test_earlier_transitions_of_the_state),
      TEST(test_eventless_transitions_leave_first), TEST(test_descendants_are_asked_first),
      TEST(test_earlier_regions_win_conflicts),
      TEST(test_the_certain_competitor_is_found_among_many))
