#include "drive/inputs.h"

#include "drive/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* NAME.lurch beside NAME.scxml, or NULL if there is none. One that is there must be readable. */
static const char *side_file_find(const char *chart) {
    const char *slash = strrchr(chart, '/');
    const char *dot = strrchr(slash ? slash : chart, '.');
    const char *path =
        string_format("%.*s.lurch", (int)(dot ? (size_t)(dot - chart) : strlen(chart)), chart);
    struct stat status;
    bool absent = lstat(path, &status) != 0 && (errno == ENOENT || errno == ENAMETOOLONG);
    return absent || string_equal(path, chart) ? NULL : path;
}

Inputs *inputs_read(const Request *request) {
    Inputs *inputs = NEW(Inputs);
    EACH (folder, request->allowed_folders)
        chart_allow_folder(folder);
    EACH (path, request->charts) {
        Chart *chart = chart_read(path);
        PUSH(inputs->charts, chart);
        PUSH(inputs->paths, path);
    }
    const char *settings_file =
        request->settings_file ? request->settings_file : side_file_find(request->charts.items[0]);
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
    return inputs;
}

void inputs_protect(const Inputs *inputs, const Model *model, const Request *request) {
    Names paths = inputs->paths;
    EACH (state, model->states)
        if (state.at.source)
            names_add(&paths, state.at.source->path);
    output_require_apart(request->output, paths);
    output_require_apart(request->json, paths);
}
