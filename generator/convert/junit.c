#include "convert/formats.h"

#include "base/map.h"
#include "convert/markup.h"
#include "convert/words.h"

static const char *finding_details(const Run *run, const RunFinding *finding) {
    Text text = {0};
    text_print(&text, "%s: %s[%s]: %s\n", words_place(finding->at), words_level(finding),
               finding->rule, finding->message);
    EACH (step, finding->steps)
        text_print(&text, "%5d  %s\n", step.number, words_step(run, &step));
    EACH (remark, finding->remarks)
        text_print(&text, "  %s\n", remark);
    if (finding->trace.count)
        text_print(&text, "\nThe trace, for lurch replay:\n%s\n", names_join(finding->trace, "\n"));
    return text_string(&text);
}

/* CI systems track a test case by its name. So the name is unique, and has no line number that an
 * edit would change. */
static const char *case_name(Map *uses, const RunFinding *finding) {
    const char *name = string_format("%s: %s", finding->rule, finding->message);
    int *count = map_get_or_new(uses, name, sizeof(int));
    return ++*count == 1 ? name : string_format("%s (%d)", name, *count);
}

static void finding_write(Text *out, const Run *run, const RunFinding *finding, const char *name) {
    markup_print(out, "    <testcase classname=\"lurch.%s\" name=\"%s\" time=\"0\"",
                 run->model.name, name);
    if (location_is_file(finding->at))
        markup_print(out, " file=\"%s\" line=\"%d\"", finding->at.source->path, finding->at.line);
    if (finding_fails(run, finding))
        markup_print(out, ">\n      <failure type=\"%s\" message=\"%s\">%s</failure>\n",
                     finding->rule, finding->message, finding_details(run, finding));
    else
        markup_print(out, ">\n      <system-out>%s</system-out>\n", finding_details(run, finding));
    markup_print(out, "    </testcase>\n");
}

static void remarks_write(Text *out, const char *title, Remarks remarks) {
    EACH (remark, remarks)
        markup_print(out, "%s: %s\n", title, words_remark(remark));
}

static void search_write(Text *out, const Run *run) {
    markup_print(out, "    <testcase classname=\"lurch.%s\" name=\"search\" time=\"%.3f\">\n",
                 run->model.name, run->seconds);
    if (run->interrupted)
        markup_print(out, "      <error type=\"interrupted\" message=\"%s\"/>\n",
                     "the search was interrupted");
    else if (words_unmet(run))
        markup_print(out, "      <failure type=\"require\" message=\"%s\"/>\n", words_unmet(run));
    markup_print(out, "      <system-out>%s\n", words_verdict(run));
    remarks_write(out, "guessed", run->model.guessed);
    remarks_write(out, "skipped", run->model.skipped);
    remarks_write(out, "cut", run->cut);
    EACH (assumption, run->model.assumptions)
        markup_print(out, "assumed: %s\n", assumption);
    markup_print(out, "</system-out>\n    </testcase>\n");
}

static void totals_write(Text *out, const Run *run) {
    int failures = !run->interrupted && words_unmet(run);
    EACH (finding, run->findings)
        failures += finding_fails(run, &finding);
    markup_print(out, " tests=\"%d\" failures=\"%d\" errors=\"%d\" time=\"%.3f\">\n",
                 run->findings.count + 1, failures, run->interrupted, run->seconds);
}

Text junit_write(const Run *run) {
    Text out = {0};
    Map uses = {0};
    markup_print(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"lurch\"");
    totals_write(&out, run);
    markup_print(&out, "  <testsuite name=\"%s\" skipped=\"0\"", run->model.name);
    totals_write(&out, run);
    EACH (finding, run->findings)
        finding_write(&out, run, &finding, case_name(&uses, &finding));
    search_write(&out, run);
    markup_print(&out, "  </testsuite>\n</testsuites>\n");
    return out;
}
