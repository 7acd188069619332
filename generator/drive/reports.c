#include "drive/reports.h"

#include "base/file.h"
#include "convert/formats.h"
#include "drive/output.h"
#include "read/source.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void report_write(const Run *run, const char *format, const char *path,
                         const char *templates) {
    Text text = string_equal(format, "junit")   ? junit_write(run)
                : string_equal(format, "sarif") ? sarif_write(run)
                                                : html_write(run, templates);
    output_write(path, &text, 0666);
}

void reports_convert(const Request *request, const char *templates) {
    const char *path = request->charts.items[0];
    bool piped = string_equal(path, "-");
    Source source = {.path = source_name(path)};
    Text json = {0};
    if (!(piped ? descriptor_load(STDIN_FILENO, &json) : file_load(path, &json)))
        fail_at((Location){.source = &source}, "cannot read the file: %s", strerror(errno));
    const Run *run = run_parse(source.path, json);
    Names inputs = request->charts;
    EACH (state, run->model.states)
        if (state.at.source)
            names_add(&inputs, state.at.source->path);
    output_require_apart(request->output, inputs);
    report_write(run, request->format, request->output, templates);
}

void reports_write(const Request *request, Text json, const char *templates) {
    const Run *run = run_parse("the checker's report", json);
    EACH (report, request->reports)
        if (string_equal(report.format, "json"))
            output_write(report.path, &json, 0666);
        else
            report_write(run, report.format, report.path, templates);
}
