/* What the suites of the chart reader share. */
#ifndef TESTS_READING_H
#define TESTS_READING_H

#include "read/chart.h"
#include "read/load.h"
#include "suite.h"

#define SCXML_START "<scxml xmlns='http://www.w3.org/2005/07/scxml'>"

static inline Chart *document_chart(const char *document) {
    return chart_read(scratch_file("read/chart.scxml", document));
}

/* The chart with this inside its <scxml>, which is line 1: the body starts on line 2. */
static inline Chart *body_chart(const char *body) {
    return document_chart(string_format(SCXML_START "\n%s</scxml>", body));
}

static inline State *state_named(const Chart *chart, const char *id) {
    State *state = map_get(&chart->state_by_id, id);
    CU_ASSERT_PTR_NOT_NULL(state);
    REQUIRE(state);
    return state;
}

static inline Block entry_block(const char *actions) {
    const Chart *chart =
        body_chart(string_format("<state id='a'><onentry>%s</onentry></state>", actions));
    return state_named(chart, "a")->on_entry.items[0];
}

static inline const char *ids_of(States states) {
    Names ids = {0};
    EACH (state, states)
        PUSH(ids, state->id);
    return names_join(ids, " ");
}

static inline const char *remarks_text(Remarks remarks) {
    Text text = {0};
    EACH (remark, remarks)
        text_print(&text, "%s\n", remark.text);
    return text_string(&text);
}

static inline const char *text_repeated(const char *piece, int count) {
    Text text = {0};
    for (int i = 0; i < count; i++)
        text_print(&text, "%s", piece);
    return text_string(&text);
}

#define ASSERT_PLACE(at, expected_line, expected_column)                                           \
    CU_ASSERT((at).line == (expected_line) && (at).column == (expected_column))

#endif
