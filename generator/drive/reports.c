#include "drive/reports.h"

#include "base/file.h"
#include "convert/formats.h"
#include "drive/output.h"
#include "read/source.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void report_write(const Batch *batch, const char *format, const char *path,
                         const char *templates) {
    Text text = string_equal(format, "junit")   ? junit_write(batch)
                : string_equal(format, "sarif") ? sarif_write(batch)
                                                : html_write(batch, templates);
    output_write(path, &text, 0666);
}

Text reports_load(const char *path) {
    Source source = {.path = source_name(path)};
    Text json = {0};
    if (!(string_equal(path, "-") ? descriptor_load(STDIN_FILENO, &json) : file_load(path, &json)))
        fail_at((Location){.source = &source}, "cannot read the file: %s", strerror(errno));
    return json;
}

void reports_convert(const Request *request, const char *templates) {
    const char *path = request->charts.items[0];
    Batch batch = batch_parse(source_name(path), reports_load(path));
    Names inputs = request->charts;
    EACH (run, batch.runs)
        EACH (state, run->model.states)
            if (state.at.source)
                names_add(&inputs, state.at.source->path);
    EACH (entry, batch.unchecked)
        PUSH(inputs, entry.chart);
    output_require_apart(request->output, inputs);
    report_write(&batch, request->format, request->output, templates);
}

void reports_write(const Request *request, Text json, const char *templates) {
    Batch batch = batch_parse("the checker's report", json);
    EACH (report, request->reports)
        if (string_equal(report.format, "json"))
            output_write(report.path, &json, 0666);
        else
            report_write(&batch, report.format, report.path, templates);
}
