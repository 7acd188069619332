/* What a checker does, from its command line to its exit status. */
#include "core/clock.h"
#include "report/report.h"
#include "search/replay.h"

static bool meets_requirement(const Search *search) {
    switch (search->options.require) {
    case REQUIRE_SATURATED: return search->verdict >= VERDICT_SATURATED;
    case REQUIRE_COMPLETE: return search->verdict == VERDICT_COMPLETE;
    case REQUIRE_EXACT: return lurch_search_exact(search);
    default: return true;
    }
}

static int exit_status(const Report *report) {
    const Search *search = report->search;
    if (lurch_interrupted())
        return EXIT_INTERRUPTED;
    if (report->failed || (search->options.strict && report->entries.count > 0))
        return EXIT_FOUND;
    if (meets_requirement(search))
        return EXIT_SUCCESS;
    fprintf(stderr, "lurch: the verdict, %s%s, is weaker than --require asks for\n",
            lurch_verdict_name(search->verdict),
            search->verdict == VERDICT_COMPLETE ? " but not exact" : "");
    return EXIT_UNMET;
}

static int check(const LurchModel *model, Options options) {
    lurch_catch_signals();
    Search *search = lurch_search_new(model, options);
    if (options.engine == ENGINE_LANES && !lurch_search_has_lanes(search)) {
        fprintf(stderr, "lurch: error: this checker has no lanes: %s\n",
                lurch_lanes_obstacle(model));
        return EXIT_USAGE;
    }
    if (!options.script)
        lurch_search(search);
    else if (!lurch_replay(search))
        return EXIT_USAGE;
    Report report = lurch_report_make(search);
    if (!options.states && !(options.json && strcmp(options.json, "-") == 0))
        lurch_report_text(&report, stdout);
    fflush(stdout);
    return options.json && !lurch_report_json(&report, options.json) ? EXIT_BROKEN
                                                                     : exit_status(&report);
}

static int lead(const LurchModel *model, int argc, char **argv) {
    Options options;
    int status = lurch_options_parse(&options, argc, argv) ? EXIT_SUCCESS : EXIT_USAGE;
    if (status == EXIT_SUCCESS && options.help)
        lurch_options_help(argv[0], model->name);
    else if (status == EXIT_SUCCESS)
        status = check(model, options);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fputs("lurch: error: cannot write to standard output\n", stderr);
    return EXIT_BROKEN;
}

/* The report, the exit status and any mistake in the options are left to rank 0. */
static int assist(const LurchModel *model, int argc, char **argv) {
    lurch_catch_signals();
    if (!lurch_ranks_wanted())
        return EXIT_SUCCESS;
    Options options;
    if (!lurch_options_parse(&options, argc, argv))
        exit(EXIT_USAGE);
    lurch_crew_assist(model, options.jobs);
    return EXIT_SUCCESS;
}

bool lurch_has_pdep;

int lurch_main(const LurchModel *model, int argc, char **argv) {
#if defined(__x86_64__)
    lurch_has_pdep = __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") &&
                     !__builtin_cpu_is("amdfam17h");
#endif
    model = lurch_chart_index(model);
    int status = lurch_ranks_join() ? lead(model, argc, argv) : assist(model, argc, argv);
    lurch_ranks_leave();
    lurch_release_all();
    return status;
}
