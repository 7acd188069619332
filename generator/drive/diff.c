/* Reads the two versions of a chart, lowers them until they have the same inputs, and runs the
 * checker that holds both. runtime/diff has the search. */
#include "drive/diff.h"

#include "base/path.h"
#include "drive/inputs.h"
#include "drive/output.h"
#include "drive/tiers.h"
#include "emit/c_pair.h"
#include "emit/c_slice.h"
#include "lower/compare.h"
#include "lower/events/delay.h"
#include "model/dump.h"
#include "model/passes.h"
#include "read/load.h"
#include "read/reference.h"

#include <stdlib.h>

enum { BEFORE, AFTER, MOST_LOWERINGS = 40, MOST_TICKS = 24, STATUS_DIFFERENT = 1 };

typedef struct {
    const char *path;
    Chart *chart;
    Settings settings;
    Names found, absent; /* the files that it refers to */
} Version;

/* Git gives this name to the version before a file is added, or after it is deleted. */
static bool is_absent(const char *path) {
    return string_equal(path, "/dev/null");
}

/* A copy has no settings beside it, and takes those of the original or of the other version. */
static const char *settings_find(const Request *request, int side) {
    const char *charts[] = {request->charts.items[side], request->beside,
                            request->charts.items[!side]};
    const char *path = request->settings_file;
    for (int at = 0; !path && at < COUNT_OF(charts); at++)
        path = charts[at] && !is_absent(charts[at]) ? inputs_find_side_file(charts[at]) : NULL;
    return path;
}

/* Both versions take the name of one file, since a chart can read that as its _sessionid. */
static Version version_read(const Request *request, int side) {
    Version version = {.path = request->charts.items[side]};
    const char *settings = settings_find(request, side);
    chart_forget_files();
    EACH (folder, request->allowed_folders)
        reference_allow_folder(folder);
    if (request->beside)
        reference_note_copy(version.path, request->beside);
    version.chart = chart_read_as(version.path,
                                  request->beside ? request->beside : request->charts.items[AFTER]);
    if (settings)
        settings_read_file(&version.settings, settings);
    EACH (flag, request->settings)
        settings_add_flag(&version.settings, flag.keyword, flag.value);
    return version;
}

/* Reads it afresh, since the reader knows the files of only one chart at a time. */
static ComparedModel version_lower(Version *version, const Request *request, int side,
                                   const Comparison *comparison) {
    *version = version_read(request, side);
    ComparedModel compared = compared_lower(version->chart, &version->settings, comparison);
    version->found = reference_files_found();
    version->absent = reference_files_absent();
    Inputs read = {0};
    PUSH(read.paths, version->path);
    if (settings_find(request, side))
        PUSH(read.paths, settings_find(request, side));
    inputs_protect(&read, request);
    model_prune(compared.model);
    model_observe(compared.model);
    return compared;
}

/* A copy that has lost its included files would only seem to differ. */
static void versions_require_whole(const Version versions[static 2]) {
    for (int side = BEFORE; side <= AFTER; side++)
        EACH (absent, versions[side].absent)
            EACH (found, versions[!side].found)
                if (string_equal(path_name(absent), path_name(found)))
                    fail_at((Location){0},
                            "'%s' refers to '%s', which is missing; if it is a copy of '%s', add: "
                            "--beside %s",
                            versions[side].path, absent, versions[!side].path,
                            versions[!side].path);
}

/* Lowers the two in turn, until neither has anything to add to what they have in common. */
static void sides_lower(Pair *pair, Version versions[static 2], Comparison *comparison,
                        const Request *request, Home home) {
    const char *dumps[2] = {0};
    for (int count = 0, settled = 0; settled < 2; count++) {
        int side = count % 2;
        if (count == MOST_LOWERINGS)
            fail_at((Location){0}, "the two charts keep finding new payloads in each other's "
                                   "inputs; give each input an `input` line");
        pair->sides[side] = version_lower(&versions[side], request, side, comparison);
        settled = common_gather(comparison) ? 0 : settled + 1;
        if (!settled)
            continue;
        Model *model = pair->sides[side].model;
        dumps[side] = request->dump ? model_dump(model) : NULL;
        model_split(model);
        pair->sources[side] = c_slice_emit(&(SlicedModel){.model = model}, side, home.templates);
    }
    versions_require_whole(versions);
    if (request->dump) {
        output_print(string_format("%s\n%s", dumps[BEFORE], dumps[AFTER]));
        exit(0);
    }
}

/* As docs/time.md has it for one chart, but from the delays of both. */
static void waits_choose(Pair *pair, const Version versions[static 2]) {
    int64_t longest = 0;
    for (int side = BEFORE; side <= AFTER; side++) {
        const ComparedModel *each = &pair->sides[side];
        pair->divisor = common_divisor(pair->divisor, each->divisor);
        pair->tick =
            common_divisor(pair->tick, versions[side].settings.tick * each->model->time_scale);
        pair->shortest = each->shortest ? each->shortest : pair->shortest;
        longest = each->longest > longest ? each->longest : longest;
    }
    if (pair->tick || !pair->divisor)
        return;
    int64_t multiples = longest / pair->divisor, half = (pair->divisor + 1) / 2;
    pair->margin = multiples > MOST_TICKS ? half : 0;
    pair->tick = pair->margin ? pair->divisor * ((multiples + MOST_TICKS - 1) / MOST_TICKS)
                 : multiples > MOST_TICKS / 2 ? half
                                              : (half + 1) / 2;
}

/* Says where the comparison departs from the settings. */
static void settings_describe(Pair *pair, const Version *version, const Model *model) {
    const Settings *settings = &version->settings;
    bool assumes = false;
    EACH (claim, settings->claims)
        assumes |= claim.kind == LURCH_CLAIM_ASSUME;
    pair->allows_races |= settings_races(settings) > 0;
    if (settings->latency && model->machines.count > 1)
        names_add(&pair->gaps, "`latency` is not tried: an event between two charts takes no time");
    if (settings->replies.count)
        names_add(&pair->notes, "`reply` is not used: an answer can arrive wherever it is awaited");
    if (assumes)
        names_add(&pair->notes, "`assume` is not used: every run counts");
}

static void pair_describe(Pair *pair, const Version versions[static 2],
                          const Comparison *comparison) {
    for (int side = BEFORE; side <= AFTER; side++)
        settings_describe(pair, &versions[side], pair->sides[side].model);
    if (comparison->inferred)
        PUSH(pair->gaps, string_format("only some payloads or names of '%s' are tried; an `input` "
                                       "line can list them all",
                                       comparison->inferred->name));
    Names shared = {0};
    EACH (found, versions[BEFORE].found)
        if (names_contain(versions[AFTER].found, found))
            PUSH(shared, found);
    if (shared.count)
        PUSH(pair->notes, string_format("both charts read %s, so a change there is not seen",
                                        names_join(shared, ", ")));
}

static const char *json_path(const Request *request) {
    return request->reports.count ? request->reports.items[0].path : NULL;
}

/* There is no run to compare, but the chart that is there must still be one. */
static _Noreturn void absence_report(const Request *request, int present) {
    const char *kind = present == AFTER ? "added" : "deleted";
    const char *path = request->beside ? request->beside : request->charts.items[present];
    const char *message = string_format("the chart is %s", kind);
    Version version;
    version_lower(&version, request, present, &(Comparison){0});
    if (!string_equal(json_path(request), "-"))
        output_print(string_format("%s: difference: %s\n", path, message));
    if (json_path(request)) {
        Text json = {0};
        text_print(&json,
                   "{\"format\": 1, \"version\": \"" LURCH_VERSION "\", \"difference\": "
                   "{\"kind\": \"%s\", \"message\": \"%s\", \"file\": %s}}\n",
                   kind, message, string_quote(path));
        output_write(json_path(request), &json, 0666);
    }
    exit(STATUS_DIFFERENT);
}

void command_diff(const Request *request, Home home) {
    if (request->c_files.count)
        fail_at((Location){0},
                "'lurch diff' cannot run C; leave out '%s', and calls of it are "
                "compared as calls of the host",
                request->c_files.items[0]);
    for (int side = BEFORE; side <= AFTER; side++)
        if (is_absent(request->charts.items[!side]))
            absence_report(request, side);
    Pair pair = {0};
    Version versions[2];
    Comparison comparison = {0};
    sides_lower(&pair, versions, &comparison, request, home);
    waits_choose(&pair, versions);
    pair_describe(&pair, versions, &comparison);
    Program program = program_for_pair(c_pair_emit(&pair, home.templates), home);
    if (!json_path(request))
        checker_launch(program, request->checker_arguments);
    Ending ending = checker_supervise(program, request->checker_arguments,
                                      string_equal(json_path(request), "-"));
    output_write(json_path(request), &ending.json, 0666);
    exit(ending.status);
}
