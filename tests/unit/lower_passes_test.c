/* The passes end, and where they end is a fixed point. Run it from the top of the project. */
#include "lowering.h"

#include "base/file.h"
#include "data/pass.h"
#include "model/dump.h"

#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* The dump, and what the reports would list. */
static const char *model_text(const Model *model) {
    Text text = {0};
    text_print(&text, "%s%s%s%s%s", model_dump(model), remarks_text(model->guessed),
               remarks_text(model->skipped), names_join(model->assumptions, "\n"),
               names_join(model->inputs, "\n"));
    EACH (choice, model->choices)
        text_print(&text, "\n%s %d %s", choice.name, choice.guessed,
                   names_join(choice.labels, " "));
    return text_string(&text);
}

/* Lowers the chart as one paragraph of its first comment says (see docs/testing.md). */
static const char *paragraph_lower(const char *path, const char *paragraph, bool one_more_pass) {
    Charts named = {0};
    Settings *settings = NEW(Settings);
    Trace *trace = NULL;
    const char *side_file = string_format("%.*s.lurch", (int)(strrchr(path, '.') - path), path);
    chart_forget_files();
    PUSH(named, chart_read(path));
    if (access(side_file, R_OK) == 0)
        settings_read_file(settings, side_file);
    for (const char *line = paragraph; *(line += strspn(line, " \n"));
         line += strcspn(line, "\n")) {
        const char *rest = line + strcspn(line, " \n");
        char *value =
            (char *)string_slice(rest + (*rest == ' '), strcspn(rest + (*rest == ' '), "\n"));
        size_t word = strcspn(value, " ");
        if (string_starts(line, "flag:"))
            settings_add_flag(settings, string_slice(value, word), value + word);
        if (string_starts(line, "with:"))
            PUSH(named, chart_read(string_format("%.*s/%s", (int)(strrchr(path, '/') - path), path,
                                                 value)));
        if (string_starts(line, "trace:")) {
            for (char *bar = value; (bar = strchr(bar, '|'));)
                *bar = '\n';
            trace = NEW(Trace);
            *trace = trace_read(scratch_file("lowering/chart.trace", value));
        }
    }
    lowering_begin(named, settings, trace);
    lowering_converge(INT_MAX);
    if (one_more_pass)
        lowering_pass();
    return pass.learned ? "the last pass learned something" : model_text(lowering_finish());
}

/* False if the chart is refused. */
static bool paragraph_check(const char *path, const char *paragraph) {
    static const char *expected;
    if (FAILURE_OF(expected = paragraph_lower(path, paragraph, false)))
        return false;
    bool same = string_equal(paragraph_lower(path, paragraph, true), expected);
    ASSERT_TEXT(same ? "the same" : string_format("another model of %s%s", path, paragraph),
                "the same");
    return true;
}

/* Checks the chart with no flags, and then for each run that its first comment asks for. Returns
 * how many models it compared. */
static int chart_check(const char *path) {
    Text bytes = {0};
    CU_ASSERT(file_load(path, &bytes));
    const char *text = text_string(&bytes);
    const char *comment = strstr(text, "<!--"), *end = strstr(text, "-->");
    int compared = paragraph_check(path, "");
    for (const char *start = comment ? strstr(comment, "\n\n") : NULL, *next;
         start && end && start < end; start = next) {
        next = strstr(start + 1, "\n\n");
        compared += paragraph_check(
            path, string_slice(start, (size_t)((next && next < end ? next : end) - start)));
    }
    return compared;
}

static void test_one_more_pass_gives_the_same_model(void) {
    static const char *const PATTERNS[] = {"tests/charts/*/*.scxml", "examples/*.scxml",
                                           "examples/*/*.scxml"};
    for (int i = 0; i < COUNT_OF(PATTERNS); i++) {
        glob_t found = {0};
        int compared = 0;
        CU_ASSERT_EQUAL(glob(PATTERNS[i], 0, NULL, &found), 0);
        for (size_t at = 0; at < found.gl_pathc; at++)
            compared += chart_check(string_copy(found.gl_pathv[at]));
        CU_ASSERT(2 * (size_t)compared > found.gl_pathc);
        globfree(&found);
    }
    chart_forget_files();
}

/* v0 = v1, v1 = v2 and so on, so that the value of the last needs a pass for each link. */
static void chain_converge(int links, int most_passes) {
    Text data = {0}, actions = {0};
    for (int i = 0; i < links; i++) {
        text_print(&data, "<data id='v%d' expr='0'/>\n", i);
        text_print(&actions, "<assign location='v%d' expr='%s'/>", i,
                   i + 1 < links ? string_format("v%d", i + 1) : "1");
    }
    Chart *chart =
        body_chart(string_format("<datamodel>%s</datamodel><state><onentry>%s</onentry></state>",
                                 text_string(&data), text_string(&actions)));
    lowering_begin((Charts){&chart, 1, 1}, settings_of(""), NULL);
    lowering_converge(most_passes);
}

static void test_too_many_passes_are_refused_at_a_variable_that_still_grows(void) {
    CU_ASSERT_PTR_NULL(FAILURE_OF(chain_converge(20, 21)));
    ASSERT_CONTAINS(FAILURE_OF(chain_converge(20, 20)), "after 20 passes");
    ASSERT_CONTAINS(FAILURE_OF(chain_converge(20, 5)), "new values for 'v15'");
    CU_ASSERT_EQUAL(last_failure.at.line, 2 + 15);
}

static void test_a_long_chain_needs_no_pass_for_each_link(void) {
    CU_ASSERT_PTR_NULL(FAILURE_OF(chain_converge(500, 33)));
}

/* Each link is a transition, in which `@` stands for one variable and `$` for the next. */
static void transitions_converge(const char *link, int links, int most_passes) {
    Text data = {0}, transitions = {0};
    for (int i = 0; i < links; i++) {
        text_print(&data, "<data id='v%d' expr='0'/>", i);
        for (const char *at = link; *at; at++)
            if (*at == '@' || *at == '$')
                text_print(&transitions, "v%d", i + (*at == '$'));
            else
                text_append(&transitions, at, 1);
    }
    Chart *chart = body_chart(
        string_format("<datamodel>%s<data id='v%d' expr='1'/></datamodel><state id='s'>%s</state>",
                      text_string(&data), links, text_string(&transitions)));
    lowering_begin((Charts){&chart, 1, 1}, settings_of(""), NULL);
    lowering_converge(most_passes);
}

static void test_nor_does_one_under_conditions(void) {
    static const char *const LINKS[] = {
        "<transition event='e' cond='$ > 0'><assign location='@' expr='$'/></transition>",
        "<transition event='e' cond='host()'><assign location='@' expr='$ ? 1 : 0'/></transition>",
        "<transition><if cond='!$'><else/><assign location='@' expr='1'/></if></transition>",
        "<transition event='e'><script>if (In('s')) @ = Math.max($, 0);</script></transition>"};
    for (int i = 0; i < COUNT_OF(LINKS); i++)
        CU_ASSERT_PTR_NULL(FAILURE_OF(transitions_converge(LINKS[i], 100, 40)));
}

/* The input is inferred after the first pass, and needs a second. */
static void test_without_such_a_variable_the_place_is_the_chart(void) {
    Chart *chart = body_chart("<state><transition event='e'/></state>");
    lowering_begin((Charts){&chart, 1, 1}, settings_of(""), NULL);
    ASSERT_CONTAINS(FAILURE_OF(lowering_converge(1)), "new events or data");
    CU_ASSERT_EQUAL(last_failure.at.line, 1);
}

SUITE(lower_passes, TEST(test_one_more_pass_gives_the_same_model),
      TEST(test_too_many_passes_are_refused_at_a_variable_that_still_grows),
      TEST(test_a_long_chain_needs_no_pass_for_each_link), TEST(test_nor_does_one_under_conditions),
      TEST(test_without_such_a_variable_the_place_is_the_chart))
