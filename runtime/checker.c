/* What a checker does, from its command line to its exit status. The layers below only return
 * results, and this is where those become output and a status. */
#include "explain/explain.h"
#include "explain/suite.h"
#include "search/replay.h"
#include "support/clock.h"
#include "support/tiers.h"

#include <sys/stat.h>

typedef struct {
    const LurchModel *model;
    const Tiers *tiers;
    SliceSource slices;
    int argc;
    char **argv;
    int status;
} Checker;

static int complain(int status, const char *message) {
    fprintf(stderr, "lurch: error: %s\n", message);
    return status;
}

static bool meets_requirement(const Report *report, int require) {
    switch (require) {
    case REQUIRE_SATURATED: return report->verdict >= VERDICT_SATURATED;
    case REQUIRE_COMPLETE: return report->verdict == VERDICT_COMPLETE;
    case REQUIRE_EXACT: return report->exact;
    default: return true;
    }
}

static int exit_status(const Report *report, int require) {
    if (lurch_interrupted())
        return EXIT_INTERRUPTED;
    if (report->errors > 0 || (report->strict && report->entries.count > 0))
        return EXIT_FOUND;
    if (meets_requirement(report, require))
        return EXIT_SUCCESS;
    fprintf(stderr, "lurch: the verdict, %s%s, is weaker than --require asks for\n",
            lurch_verdict_name(report->verdict),
            report->verdict == VERDICT_COMPLETE ? " but not exact" : "");
    return EXIT_UNMET;
}

static int report_on(Search *search, const Sliced *sliced, const Baseline *baseline) {
    Options options = search->options;
    Report report = lurch_explain(search, sliced, baseline);
    bool json_is_output = options.json && strcmp(options.json, "-") == 0;
    if (!options.states && !json_is_output)
        lurch_report_text(&report, options.quiet, stdout);
    fflush(stdout);
    int error = options.json ? lurch_report_json(&report, options.json) : 0;
    if (error && !json_is_output)
        complain(EXIT_BROKEN, lurch_format("cannot write %s: %s", options.json, strerror(error)));
    return error ? EXIT_BROKEN : exit_status(&report, options.require);
}

/* Returns what the slices made of each claim, or NULL. They get the last quarter of --time. */
static const Sliced *search_and_slice(Search *search, SliceSource slices) {
    const char *asked = getenv("LURCH_SLICES");
    double seconds = search->options.seconds, deadline = seconds > 0 ? lurch_now() + seconds : 0;
    bool may_slice = (slices.list || slices.compile) && search->options.mode != MODE_WALK;
    search->options.seconds *= may_slice ? 0.75 : 1;
    if (!asked || strcmp(asked, "only") != 0)
        lurch_search(search);
    search->options.seconds = seconds;
    if (!may_slice || (search->options.first && lurch_findings_any_error(&search->findings)))
        return NULL;
    return lurch_slices_prove(search, slices, lurch_requirements_open(search), deadline);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static int check(const LurchModel *model, SliceSource slices, Options options) {
    if (is_same_file(options.json, options.baseline))
        return complain(EXIT_USAGE,
                        lurch_format("writing '%s' would overwrite the baseline", options.json));
    Baseline baseline =
        options.baseline ? lurch_baseline_read(options.baseline, model) : (Baseline){0};
    /* The first error might be one that is accepted, with a new one still to come. */
    options.first &= !baseline.has_error;
    lurch_catch_signals();
    Search *search = lurch_search_new(model, options);
    if (options.engine == ENGINE_LANES && !(model->lanes && model->lanes->code))
        return complain(EXIT_USAGE,
                        lurch_format("this checker has no lanes: %s", lurch_lanes_obstacle(model)));
    if (!options.script)
        return report_on(search, search_and_slice(search, slices),
                         options.baseline ? &baseline : NULL);
    Replayed replayed = lurch_replay(search);
    EACH (line, replayed.states)
        puts(*line);
    if (replayed.complaint)
        fprintf(stderr, "%s\n", replayed.complaint);
    return replayed.refused ? EXIT_USAGE : report_on(search, NULL, NULL);
}

static int cover(const LurchModel *model, Options options) {
    lurch_catch_signals();
    const Suite *suite =
        lurch_cover(model, (CoverLimits){options.seed, options.megabytes << 20, options.jobs});
    if (lurch_interrupted())
        return EXIT_INTERRUPTED;
    lurch_suite_write(suite, stdout);
    return EXIT_SUCCESS;
}

static int lead(const Checker *checker, const LurchModel *model, Options options) {
    int status = EXIT_SUCCESS;
    if (options.help)
        lurch_options_help(checker->argv[0], model->name);
    else if (options.cover)
        status = cover(model, options);
    else
        status = check(model, checker->slices, options);
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    return written ? status : complain(EXIT_BROKEN, "cannot write to standard output");
}

/* The report, the exit status and any mistake in the options are left to rank 0. Another rank has
 * a say only if it is given work and cannot do it. */
static void run(void *context) {
    Checker *checker = context;
    LurchModel *model = lurch_chart_index(checker->model);
    lurch_tiers_begin(model, checker->tiers);
    Options options;
    const char *mistake = lurch_options_parse(&options, checker->argc, checker->argv);
    if (lurch_ranks_join()) {
        checker->status = mistake ? complain(EXIT_USAGE, mistake) : lead(checker, model, options);
    } else {
        lurch_catch_signals();
        if (!mistake) {
            lurch_pool_assist(model, options.jobs);
        } else if (lurch_ranks_wanted()) {
            checker->status = complain(EXIT_USAGE, mistake);
            return;
        }
    }
    lurch_ranks_leave();
}

bool lurch_has_pdep;

/* A rank that fails cannot take leave of the others, so MPI then ends them all. */
static int checker_main(Checker checker) {
#if defined(__x86_64__)
    lurch_has_pdep = __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") &&
                     !__builtin_cpu_is("amdfam17h");
#endif
    const char *failure = lurch_attempt(run, &checker);
    int status = failure ? complain(lurch_input_is_bad() ? EXIT_USAGE : EXIT_BROKEN, failure)
                         : checker.status;
    lurch_release_all();
    return status;
}

int lurch_main_in_tiers(const LurchModel *model, const Tiers *tiers, int argc, char **argv) {
    return checker_main((Checker){model, tiers, {NULL, tiers->slice}, argc, argv, EXIT_SUCCESS});
}

int lurch_main_with_slices(const LurchModel *model, const LurchSlice *const *slices, int argc,
                           char **argv) {
    return checker_main((Checker){model, NULL, {slices, NULL}, argc, argv, EXIT_SUCCESS});
}

int lurch_main(const LurchModel *model, int argc, char **argv) {
    return lurch_main_with_slices(model, NULL, argc, argv);
}
