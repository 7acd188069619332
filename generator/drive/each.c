/* Each chart gets a quiet `lurch check` of its own, which hands back its findings as text and its
 * report as JSON. So a chart that is refused, or whose checker fails, costs the others nothing.
 * Whichever ends first, they are printed in the order of the command line. */
#define _GNU_SOURCE /* NOLINT: for sched_getaffinity */
#include "drive/each.h"

#include "base/file.h"
#include "convert/batch.h"
#include "convert/words.h"
#include "drive/inputs.h"
#include "drive/output.h"
#include "drive/reports.h"
#include "drive/workers.h"
#include "lurch_cpus.h"
#include "lurch_options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    const Request *request;
    Home home;
    void (*check)(const Request *request, Home home);
    int threads; /* for each checker */
    Text baseline_json;
    Batch baseline, batch;
    Names reports;           /* the JSON of each run in the batch */
    const char *last_errors; /* a mistake in the options gives every chart the same */
    bool silent;             /* a report takes the place of the text */
} Each;

/* `a.scxml+b.scxml` is a system, as in lurch.mk. */
static Names charts_of(const char *word) {
    static const char JOINT[] = ".scxml+";
    Names charts = {0};
    struct stat status;
    for (const char *joint; stat(word, &status) != 0 && (joint = strstr(word, JOINT));
         word = joint + strlen(JOINT))
        PUSH(charts, string_slice(word, (size_t)(joint - word) + strlen(JOINT) - 1));
    PUSH(charts, word);
    return charts;
}

/* A checker takes a report of one check to be about its own chart, so only that one may see it. */
static bool baseline_applies(const Each *each, const char *chart) {
    if (each->baseline.is_each || each->request->charts.count == 1)
        return true;
    const Source *stored = each->baseline.runs.items[0]->model.at.source;
    return stored && (string_equal(stored->path, chart) || file_is_same(stored->path, chart));
}

/* A pipe can be read only once, so then each checker gets a copy. */
static const char *baseline_path(const Each *each) {
    const char *path = each->request->baseline;
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && !string_starts(path, "/dev/"))
        return path;
    FILE *copy = tmpfile();
    if (!copy || fputs(text_string(&each->baseline_json), copy) < 0 || fseek(copy, 0, SEEK_SET))
        fail_tool("cannot keep a copy of the baseline: %s", strerror(errno));
    return string_format("/dev/fd/%d", fileno(copy));
}

/* Of two options with the same name, a checker takes the last. */
static void chart_check(void *context, int number, int result) {
    const Each *each = context;
    Request request = *each->request;
    request.charts = charts_of(request.charts.items[number]);
    PUSH(request.checker_arguments, "--quiet");
    PUSH(request.checker_arguments, string_format("--jobs=%d", each->threads));
    PUSH(request.checker_arguments, string_format("--json=/dev/fd/%d", result));
    request.baseline = request.baseline && baseline_applies(each, request.charts.items[0])
                           ? baseline_path(each)
                           : NULL;
    each->check(&request, each->home);
}

static const char *without_last_line(const Text *text) {
    size_t length = text->length ? text->length - 1 : 0;
    while (length && text->bytes[length - 1] != '\n')
        length--;
    return string_slice(text_string(text), length);
}

/* Adds the chart to the batch, and returns its line. `fails` says whether it fails the check. */
static const char *chart_record(Each *each, const char *chart, const Work *work, bool *fails) {
    bool reported = work->result.length && work->status != STATUS_BAD_INPUT &&
                    work->status != STATUS_TOOL_FAILED;
    if (reported) {
        const Run *run = run_parse("the checker's report", work->result);
        PUSH(each->batch.runs, run);
        PUSH(each->reports, text_string(&work->result));
        *fails = run_status(run) != 0;
        return string_format("%s  %s: %s\n", words_outcome(run), chart, words_tally(run));
    }
    Unchecked entry = unchecked_make(chart, work->status ? work->status : STATUS_TOOL_FAILED,
                                     text_string(&work->errors));
    entry.accepted = batch_holds_refusal(&each->baseline, &entry);
    PUSH(each->batch.unchecked, entry);
    *fails = !entry.accepted;
    return string_format("%s  %s: not checked, as %s\n", *fails ? "FAILED" : "------", chart,
                         entry.accepted                     ? "in the baseline"
                         : entry.status == STATUS_BAD_INPUT ? "the input is bad"
                         : entry.status > STATUS_SIGNALLED  ? "lurch was interrupted"
                                                            : "the tool failed");
}

static void chart_tell(void *context, int number, const Work *work) {
    Each *each = context;
    const char *chart = each->request->charts.items[number], *errors = text_string(&work->errors);
    const char *findings = each->silent ? "" : without_last_line(&work->output);
    bool fails;
    const char *line = chart_record(each, chart, work, &fails);
    if (!fails && work->status == STATUS_BAD_INPUT)
        errors = "";
    if (!string_equal(errors, each->last_errors))
        (void)fputs(errors, stderr);
    each->last_errors = errors;
    if (work->status == STATUS_BAD_INPUT && strstr(errors, OUTPUT_WOULD_OVERWRITE))
        exit(STATUS_BAD_INPUT);
    output_print(findings);
    /* A finding that lies in a flag, or in a file that charts share, does not name its chart. */
    bool is_unnamed = (fails || *findings) && work->status < STATUS_SIGNALLED &&
                      !strstr(findings, chart) && !strstr(errors, chart);
    if (!each->silent && (!each->request->quiet || is_unnamed))
        output_print(line);
}

static int jobs_count(const Request *request) {
    if (!request->jobs)
        return lurch_usable_cpus();
    char *end;
    long jobs = strtol(request->jobs, &end, 10);
    if (*end || jobs < 1 || jobs > LURCH_MOST_JOBS)
        fail_at((Location){0}, "--jobs takes a whole number from 1 to %d, not '%s'",
                LURCH_MOST_JOBS, request->jobs);
    return (int)jobs;
}

/* A chart's own check protects all that it reads, but one that is refused never gets so far. */
static void inputs_protect_all(const Request *request) {
    Names inputs = request->c_files;
    EACH (word, request->charts) {
        Names charts = charts_of(word);
        PUSH(inputs, inputs_side_file(charts.items[0]));
        EACH (chart, charts)
            PUSH(inputs, chart);
    }
    if (request->settings_file)
        PUSH(inputs, request->settings_file);
    if (request->baseline)
        PUSH(inputs, request->baseline);
    EACH (report, request->reports)
        output_require_apart(report.path, inputs);
}

_Noreturn void command_each(const Request *request, Home home,
                            void (*check)(const Request *request, Home home)) {
    int count = request->charts.count, jobs = jobs_count(request);
    Each each = {request, home, check, jobs > count ? jobs / count : 1, .batch.is_each = true};
    inputs_protect_all(request);
    EACH (report, request->reports)
        each.silent |= string_equal(report.path, "-");
    if (request->baseline) {
        each.baseline_json = reports_load(request->baseline);
        each.baseline = batch_parse(request->baseline, each.baseline_json);
    }
    workers_run((Tasks){count, chart_check, chart_tell, &each}, jobs);
    if (!each.silent)
        output_print(string_format("%s\n", batch_summary(&each.batch)));
    /* If every chart failed before it was read, the mistake is in the command. */
    bool any_read = each.batch.runs.count > 0;
    EACH (entry, each.batch.unchecked)
        any_read |= entry.at.line > 0;
    if (request->reports.count && any_read)
        reports_write(request, batch_write(&each.batch, each.reports), home.templates);
    exit(batch_status(&each.batch));
}
