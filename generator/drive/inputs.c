#include "drive/inputs.h"

#include "base/path.h"
#include "drive/depfile.h"
#include "drive/output.h"
#include "read/load.h"
#include "read/reference.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

const char *inputs_side_file(const char *chart) {
    const char *dot = strrchr(path_name(chart), '.');
    return string_format("%.*s.lurch", (int)(dot ? (size_t)(dot - chart) : strlen(chart)), chart);
}

const char *inputs_find_side_file(const char *chart) {
    const char *path = inputs_side_file(chart);
    struct stat status;
    bool absent = lstat(path, &status) != 0 && (errno == ENOENT || errno == ENAMETOOLONG);
    return absent || string_equal(path, chart) ? NULL : path;
}

Inputs *inputs_read(const Request *request, const char *home) {
    Inputs *inputs = NEW(Inputs);
    EACH (folder, request->allowed_folders)
        reference_allow_folder(folder);
    EACH (path, request->charts) {
        Chart *chart = chart_read(path);
        PUSH(inputs->charts, chart);
        PUSH(inputs->paths, path);
    }
    const char *settings_file = request->settings_file
                                    ? request->settings_file
                                    : inputs_find_side_file(request->charts.items[0]);
    if (settings_file) {
        settings_read_file(&inputs->settings, settings_file);
        PUSH(inputs->paths, settings_file);
    }
    EACH (flag, request->settings)
        settings_add_flag(&inputs->settings, flag.keyword, flag.value);
    if (request->trace) {
        inputs->trace = trace_read(request->trace);
        PUSH(inputs->paths, request->trace);
    }
    if (request->c_files.count) {
        UserCode *code = user_code_read(request->c_files, request->cflags, home);
        inputs->code = code;
        inputs->settings.code = &code->answers;
        EACH (path, code->files)
            PUSH(inputs->paths, path);
    }
    return inputs;
}

static Names paths_read(const Inputs *inputs) {
    Names paths = {0}, found = reference_files_found();
    EACH (path, inputs->paths)
        if (!string_equal(path, "-"))
            names_add(&paths, path);
    EACH (path, found)
        names_add(&paths, path);
    return paths;
}

void inputs_protect(const Inputs *inputs, const Request *request) {
    Names paths = paths_read(inputs);
    if (names_contain(inputs->paths, "-"))
        PUSH(paths, "-");
    if (request->baseline)
        PUSH(paths, request->baseline);
    output_require_apart(request->output, paths);
    output_require_apart(request->depfile, paths);
    EACH (report, request->reports)
        output_require_apart(report.path, paths);
}

void inputs_write_depfile(const Inputs *inputs, const Request *request) {
    Names absent = reference_files_absent();
    if (!request->settings_file && !inputs_find_side_file(request->charts.items[0]))
        PUSH(absent, inputs_side_file(request->charts.items[0]));
    Text text = depfile_text(request->depfile, request->output, paths_read(inputs), absent);
    output_write(request->depfile, &text, 0666);
}
