/* The folder may hold the user's files too. So tests.json lists those that lurch wrote, and a later
 * run replaces or removes no others. */
#include "drive/tests.h"

#include "base/file.h"
#include "base/path.h"
#include "convert/run.h"
#include "drive/output.h"
#include "drive/tiers.h"
#include "suite/suite.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const char INDEX[] = "tests.json";

static const char *path_in(const char *folder, const char *name) {
    return string_format("%s%s%s", folder, *path_name(folder) ? "/" : "", name);
}

static bool exists(const char *path) {
    return lstat(path, &(struct stat){0}) == 0;
}

static _Noreturn void foreign_fail(const char *path) {
    fail_at((Location){0}, "'%s' is not from 'lurch tests'; move it, or give -o another folder",
            path);
}

/* Whatever an edited index says, only such a file is lurch's to remove. */
static bool is_own_name(const char *name) {
    if (!name || !string_starts(name, "run-"))
        return string_among(name, "driver.c driver.h driver.cpp stubs.c");
    name += strlen("run-");
    return string_equal(name + strspn(name, "0123456789"), ".trace");
}

static Names earlier_files(const char *folder) {
    const char *path = path_in(folder, INDEX);
    Names names = {0};
    struct stat status;
    if (stat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
        fail_at((Location){0}, "'%s' is not a folder", folder);
    if (!exists(path))
        return names;
    json_t *index = json_load_file(path, 0, NULL);
    if (!string_equal(text_at(index, "writer"), "lurch tests"))
        foreign_fail(path);
    EACH_JSON (name, json_object_get(index, "files"))
        if (is_own_name(json_string_value(name)))
            PUSH(names, json_string_value(name));
    return names;
}

static void folder_make(const char *folder) {
    for (const char *end = folder; *end;) {
        end += 1 + strcspn(end + 1, "/");
        const char *part = string_slice(folder, (size_t)(end - folder));
        if (mkdir(part, 0777) != 0 && errno != EEXIST)
            fail_tool("cannot make the folder '%s': %s", part, strerror(errno));
    }
}

/* The index comes before the files that it lists, so that a run which is cut short owns them. */
static void folder_write(const char *folder, json_t *suite, SuiteFiles files, Names earlier,
                         Names inputs) {
    Names names = {0};
    EACH (file, files) {
        const char *path = path_in(folder, file.name);
        if (exists(path) && !names_contain(earlier, file.name))
            foreign_fail(path);
        output_require_apart(path, inputs);
        json_array_append_new(json_object_get(suite, "files"), json_string(file.name));
        PUSH(names, file.name);
    }
    folder_make(folder);
    EACH (name, earlier)
        if (!names_contain(names, name) && unlink(path_in(folder, name)) != 0 && errno != ENOENT)
            fail_tool("cannot remove '%s': %s", path_in(folder, name), strerror(errno));
    Text index = suite_text(suite);
    output_write(path_in(folder, INDEX), &index, 0666);
    EACH (file, files)
        output_write(path_in(folder, file.name), &file.content, 0666);
}

static json_t *runs_find(Model *model, const Request *request, Home home) {
    Names arguments = request->checker_arguments;
    PUSH(arguments, "--cover");
    Program program = program_for_search(model, &(SlicePlan){0}, WISH_NONE, home);
    Ending ending = checker_supervise(program, arguments, true);
    json_error_t error;
    json_t *runs = json_loadb(ending.json.bytes, ending.json.length, 0, &error);
    if (!runs)
        fail_tool("cannot read the checker's tests: %s", error.text);
    return runs;
}

void command_tests(Model *model, const Inputs *inputs, const Request *request, Home home) {
    const char *folder = request->output;
    if (request->driver && inputs->settings.semantics != SEMANTICS_SCXML)
        fail_at((Location){0}, "--driver needs `semantics scxml`, since under the others no "
                               "driver can choose which transition fires");
    if (string_equal(request->driver, "qt") && inputs->charts.count > 1)
        fail_at((Location){0}, "--driver qt runs one chart, and not a system of several");
    if (string_equal(request->driver, "qt") && inputs->code)
        fail_at((Location){0}, "--driver qt cannot give Qt the names that the C defines; leave out "
                               "the C, or use --driver c");
    json_use_arena();
    Names earlier = earlier_files(folder);
    SuiteFiles files = {0};
    json_t *suite = suite_make(model, runs_find(model, request, home), &files);
    if (string_equal(request->driver, "c"))
        c_driver_add(&files, suite, home.templates);
    if (string_equal(request->driver, "qt"))
        qt_driver_add(&files, inputs->paths.items[0], path_in(folder, INDEX), home.templates);
    folder_write(folder, suite, files, earlier, inputs->paths);
    output_print(suite_summary(suite, folder));
}
