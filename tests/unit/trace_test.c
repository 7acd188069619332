#include "base/limits.h"
#include "read/trace.h"
#include "reading.h"

static Trace trace_of(const char *text) {
    return trace_read(scratch_file("read/run.trace", text));
}

static void test_each_kind_of_line(void) {
    Trace trace = trace_of("\xef\xbb\xbf# start\r\n go \r\n\r\n+2.5\n@to door open 1\n"
                           "@guess a = b = true\n@choose n = 3\n@lap\n@move left");
    CU_ASSERT_EQUAL_FATAL(trace.count, 7);
    const TraceLine *lines = trace.items;
    CU_ASSERT(lines[0].kind == TRACE_EVENT && string_equal(lines[0].name, "go") &&
              !lines[0].payload);
    CU_ASSERT(lines[1].kind == TRACE_WAIT && lines[1].duration == 2.5 && lines[1].at.line == 4);
    CU_ASSERT(string_equal(lines[2].chart, "door") && string_equal(lines[2].name, "open"));
    CU_ASSERT(lines[3].guess && string_equal(lines[3].name, "a = b") &&
              string_equal(lines[3].value, "true"));
    CU_ASSERT(lines[4].kind == TRACE_CHOICE && !lines[4].guess);
    CU_ASSERT_EQUAL(lines[5].kind, TRACE_LAP);
    CU_ASSERT(lines[6].kind == TRACE_MOVE && string_equal(lines[6].text, "@move left"));
}

static void test_payloads(void) {
    const Node *payload = trace_of("e\t{\"z\": [1, null], \"a\": \"é\"}").items[0].payload;
    CU_ASSERT_STRING_EQUAL(names_join(payload->names, " "), "z a");
    CU_ASSERT_EQUAL(payload->items.items[0]->items.items[1]->constant.kind, CONSTANT_NULL);
    CU_ASSERT_STRING_EQUAL(payload->items.items[1]->constant.string, "é");
    CU_ASSERT(trace_of("e 1e20").items[0].payload->constant.number == 1e20);
}

static void test_values_that_json_lacks(void) {
    Nodes items =
        trace_of("e {\"a\": undefined, \"b\": -Infinity, \"c\": NaN}").items[0].payload->items;
    Names shown = {0};
    EACH (item, items)
        PUSH(shown, constant_show(item->constant));
    CU_ASSERT_STRING_EQUAL(names_join(shown, " "), "undefined -Infinity NaN");
    ASSERT_CONTAINS(FAILURE_OF(trace_of("e [undefined, other]")), "not JSON");
}

static void test_mistakes(void) {
    ASSERT_CONTAINS(FAILURE_OF(trace_of("go\ne {a: 1}")), "not JSON");
    ASSERT_PLACE(last_failure.at, 2, 4);
    ASSERT_CONTAINS(FAILURE_OF(trace_of("+-5")), "milliseconds");
    ASSERT_CONTAINS(FAILURE_OF(trace_of("+1e300")), "limit");
    ASSERT_CONTAINS(FAILURE_OF(trace_of("@guess x")), "NAME = VALUE");
    ASSERT_CONTAINS(FAILURE_OF(trace_of("@to door")), "the name of an event");
    int depth = LIMIT_PAYLOAD_NESTING + 1;
    ASSERT_CONTAINS(FAILURE_OF(trace_of(string_format("e %s%s", text_repeated("[", depth),
                                                      text_repeated("]", depth)))),
                    "limit");
}

SUITE(trace, TEST(test_each_kind_of_line), TEST(test_payloads), TEST(test_values_that_json_lacks),
      TEST(test_mistakes))
