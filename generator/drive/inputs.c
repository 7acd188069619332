#include "drive/inputs.h"

#include "base/path.h"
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
    output_require_apart(request->output, paths);
    output_require_apart(request->depfile, paths);
    EACH (report, request->reports)
        output_require_apart(report.path, paths);
}

static const char UNWRITABLE[] = "\n\r\t;=|\\";

/* `special` are the characters that need a backslash in this part of a rule. */
static const char *name_escape(const char *name, const char *special) {
    if (strpbrk(name, UNWRITABLE))
        fail_at((Location){0},
                "a dependency file cannot name %s, as Make cannot read ; = | \\ or a control "
                "character in a name",
                string_quote(name));
    Text text = {0};
    for (; *name; name++)
        text_print(&text, "%s%c", *name == '$' ? "$" : strchr(special, *name) ? "\\" : "", *name);
    return text_string(&text);
}

/* A rule in the form that `cc -MD -MP` writes. With `for_gnu_make` the target also depends on each
 * of `absent` once that exists. Fails on a name that no rule can hold. */
static Text depfile_text(const char *target, Names read, Names absent, bool for_gnu_make) {
    Text text = {0};
    text_print(&text, "%s:", name_escape(target, " #:%"));
    EACH (path, read)
        text_print(&text, " \\\n  %s", name_escape(path, " #:"));
    EACH (path, absent)
        if (for_gnu_make && !strpbrk(path, UNWRITABLE) && !strpbrk(path, " ()#:"))
            text_print(&text, " \\\n  $(wildcard %s)", name_escape(path, "*?["));
    text_print(&text, "\n");
    /* With these, a file that has since been removed causes a rebuild and not an error. */
    EACH (path, read)
        text_print(&text, "%s:\n", name_escape(path, " #:%"));
    return text;
}

void inputs_write_depfile(const Inputs *inputs, const Request *request) {
    Names absent = reference_files_absent();
    if (!request->settings_file && !inputs_find_side_file(request->charts.items[0]))
        PUSH(absent, inputs_side_file(request->charts.items[0]));
    bool for_gnu_make = string_equal(strrchr(request->depfile, '.'), ".mk");
    Text rule = depfile_text(request->output, paths_read(inputs), absent, for_gnu_make);
    output_write(request->depfile, &rule, 0666);
}
