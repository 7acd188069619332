/* Lists the test cases first and then writes them, since the totals come before them in the file.
 */
#include "convert/formats.h"

#include "base/map.h"
#include "convert/identity.h"
#include "convert/markup.h"
#include "convert/repository.h"
#include "convert/words.h"

typedef enum { CASE_PASSES, CASE_SKIPPED, CASE_FAILURE, CASE_ERROR } Outcome;

typedef struct {
    const char *name;
    Location at;
    double seconds;
    Outcome outcome;
    const char *type, *message; /* why it does not pass; a skipped case has no type */
    Text evidence;              /* the text of a failure */
    Text output;
} TestCase;

typedef LIST(TestCase) TestCases;

typedef struct {
    Repository repository;
    const char *name;
    Map uses; /* how many cases have each name */
    TestCases tests;
} Suite;

static void trace_print(Text *text, const Run *run, const RunTrace *trace) {
    EACH (step, trace->steps)
        text_print(text, "%5d  %s\n", step.number, words_step(run, &step));
    EACH (remark, trace->remarks)
        text_print(text, "  %s\n", remark);
    if (trace->lines.count)
        text_print(text, "\nThe trace, for lurch replay:\n%s\n", names_join(trace->lines, "\n"));
}

static void finding_print(Text *text, const Run *run, const RunFinding *finding) {
    text_print(text, "%s: %s[%s]: %s\n", words_place(finding->at), words_level(finding),
               finding->rule, finding->message);
    trace_print(text, run, &finding->trace);
}

/* The case fails if the finding does. The first finding that fails it gives the message. */
static void finding_add(TestCase *test, const Run *run, const RunFinding *finding) {
    bool fails = finding_fails(run, finding);
    finding_print(fails ? &test->evidence : &test->output, run, finding);
    if (fails && test->outcome != CASE_FAILURE) {
        test->outcome = CASE_FAILURE;
        test->type = finding->rule;
        test->message = finding->message;
    }
}

/* A finding that fails a requirement is counted there. Its own case is still listed, as skipped,
 * for the CI systems that track it by name. */
static TestCase finding_case(const Run *run, const RunFinding *finding) {
    TestCase test = {
        .name = string_format("%s: %s", finding->rule, identity_without_lines(finding->message)),
        .at = finding->at};
    if (finding->accepted_by) {
        test.outcome = CASE_SKIPPED;
        test.message = words_acceptance(finding);
    } else if (finding->requirement != NONE && finding_fails(run, finding)) {
        test.outcome = CASE_SKIPPED;
        test.message =
            string_format("counted as the failure of %s",
                          words_requirement(&run->requirements.items[finding->requirement]));
    } else {
        finding_add(&test, run, finding);
    }
    return test;
}

/* Only a finding can fail the run. So a requirement that only a warning breaks is skipped. */
static TestCase requirement_case(const Run *run, const RunRequirement *requirement) {
    bool holds = requirement->status == STATUS_PROVED || requirement->status == STATUS_VACUOUS;
    TestCase test = {.name = words_requirement(requirement),
                     .at = requirement->at,
                     .outcome = holds ? CASE_PASSES : CASE_SKIPPED,
                     .message = words_status(run, requirement)};
    text_print(&test.output, "%s\n", STATUS_NAMES[requirement->status]);
    trace_print(&test.output, run, &requirement->witness);
    EACH (number, requirement->findings)
        finding_add(&test, run, &run->findings.items[number]);
    return test;
}

static void remarks_print(Text *text, const char *title, Remarks remarks) {
    EACH (remark, remarks)
        text_print(text, "%s: %s\n", title, words_remark(remark));
}

static TestCase search_case(const Run *run) {
    TestCase test = {.name = "search", .seconds = run->seconds};
    if (run->interrupted) {
        test.outcome = CASE_ERROR;
        test.type = "interrupted";
        test.message = "the search was interrupted";
    } else if (words_unmet(run)) {
        test.outcome = CASE_FAILURE;
        test.type = "require";
        test.message = words_unmet(run);
    }
    text_print(&test.output, "%s\n", words_verdict(run));
    remarks_print(&test.output, "guessed", run->model.guessed);
    remarks_print(&test.output, "skipped", run->model.skipped);
    remarks_print(&test.output, "cut", run->cut);
    EACH (assumption, run->model.assumptions)
        text_print(&test.output, "assumed: %s\n", assumption);
    return test;
}

/* CI systems track a test case by its name. So the name is unique, and has no line number that an
 * edit would change. */
static const char *name_make_unique(Map *uses, const char *name) {
    int *count = map_get_or_new(uses, name, sizeof(int));
    return ++*count == 1 ? name : string_format("%s (%d)", name, *count);
}

static void case_write(Text *out, Suite *suite, const TestCase *test) {
    markup_print(out, "    <testcase classname=\"lurch.%s\" name=\"%s\" time=\"%.3f\"", suite->name,
                 name_make_unique(&suite->uses, test->name), test->seconds);
    if (location_is_file(test->at))
        markup_print(out, " file=\"%s\" line=\"%d\"",
                     repository_path(&suite->repository, test->at.source->path), test->at.line);
    markup_print(out, ">\n");
    if (test->outcome == CASE_SKIPPED) {
        markup_print(out, "      <skipped message=\"%s\"/>\n", test->message);
    } else if (test->outcome != CASE_PASSES) {
        const char *element = test->outcome == CASE_ERROR ? "error" : "failure";
        markup_print(out, "      <%s type=\"%s\" message=\"%s\">%s</%s>\n", element, test->type,
                     test->message, text_string(&test->evidence), element);
    }
    if (test->output.length)
        markup_print(out, "      <system-out>%s</system-out>\n", text_string(&test->output));
    markup_print(out, "    </testcase>\n");
}

static int cases_count(TestCases tests, Outcome outcome) {
    int count = 0;
    EACH (test, tests)
        count += test.outcome == outcome;
    return count;
}

static void totals_write(Text *out, TestCases tests) {
    double seconds = 0;
    EACH (test, tests)
        seconds += test.seconds;
    markup_print(out, " tests=\"%d\" failures=\"%d\" errors=\"%d\" time=\"%.3f\">\n", tests.count,
                 cases_count(tests, CASE_FAILURE), cases_count(tests, CASE_ERROR), seconds);
}

static Suite suite_of_run(const Run *run) {
    Suite suite = {.repository = repository_find(run->model.at.source)};
    RunFindings findings = findings_and_accepted(run);
    suite.name = repository_run_name(&suite.repository, run);
    EACH (finding, findings)
        PUSH(suite.tests, finding_case(run, &finding));
    EACH (requirement, run->requirements)
        PUSH(suite.tests, requirement_case(run, &requirement));
    PUSH(suite.tests, search_case(run));
    return suite;
}

static Suite suite_of_unchecked(const Unchecked *entry) {
    Suite suite = {.repository = repository_find(entry->at.source)};
    suite.name = repository_chart_name(&suite.repository, entry->chart);
    PUSH(suite.tests, (TestCase){.name = "search",
                                 .at = entry->at,
                                 .outcome = entry->accepted ? CASE_SKIPPED : CASE_ERROR,
                                 .type = "not-checked",
                                 .message = entry->message});
    return suite;
}

static void suite_write(Text *out, Suite *suite) {
    markup_print(out, "  <testsuite name=\"%s\" skipped=\"%d\"", suite->name,
                 cases_count(suite->tests, CASE_SKIPPED));
    totals_write(out, suite->tests);
    EACH (test, suite->tests)
        case_write(out, suite, &test);
    markup_print(out, "  </testsuite>\n");
}

Text junit_write(const Batch *batch) {
    LIST(Suite) suites = {0};
    TestCases all = {0};
    EACH (run, batch->runs)
        PUSH(suites, suite_of_run(run));
    EACH (entry, batch->unchecked)
        PUSH(suites, suite_of_unchecked(&entry));
    EACH (suite, suites)
        EACH (test, suite.tests)
            PUSH(all, test);

    Text out = {0};
    markup_print(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"lurch\"");
    totals_write(&out, all);
    EACH (suite, suites)
        suite_write(&out, &suite);
    markup_print(&out, "</testsuites>\n");
    return out;
}
