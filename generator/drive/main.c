/* The lurch command: the passes, in order. */
#include "base/file.h"
#include "base/workspace.h"
#include "drive/compiler.h"
#include "drive/home.h"
#include "drive/inputs.h"
#include "drive/launch.h"
#include "drive/output.h"
#include "drive/replay.h"
#include "drive/reports.h"
#include "drive/starter.h"
#include "emit/drawing.h"
#include "export/promela.h"
#include "export/smv.h"
#include "lanes/engine.h"
#include "lurch_library.h"
#include "model/dump.h"
#include "model/passes.h"
#include "read/source.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static Model *model_make(const Request *request, const Inputs *inputs) {
    Model *model = lower(inputs->charts, &inputs->settings, request->trace ? &inputs->trace : NULL);
    model_prune(model);
    model_observe(model);
    return model;
}

static void command_init(const Request *request) {
    const char *path =
        request->output ? request->output : inputs_side_file(request->charts.items[0]);
    starter_require_absent(path);
    const Inputs *inputs = inputs_read(request);
    starter_write(lower(inputs->charts, &inputs->settings, NULL), path);
}

static LanesWish lanes_wish(const Request *request) {
    if (string_equal(request->engine, "lanes"))
        return WISH_ALWAYS;
    if (string_equal(request->engine, "scalar") || string_equal(request->mode, "exhaust") ||
        request->command == COMMAND_REPLAY)
        return WISH_NONE;
    return request->command == COMMAND_BUILD ? WISH_IF_CHEAP : WISH_IF_FASTER;
}

/* The C for a model: its scalar engine, and the lanes that may be added to that. */
typedef struct {
    Engine engine;
    CSource scalar;
} Checker;

static Checker checker_plan(Model *model, const Request *request, Home home) {
    model_split(model);
    Engine engine = engine_choose(model, lanes_wish(request));
    return (Checker){engine, c_checker_emit(model, false, home.templates)};
}

static CSource checker_source(Checker checker, Home home) {
    CSource source = {.weight = checker.scalar.weight};
    text_append(&source.text, checker.scalar.text.bytes, checker.scalar.text.length);
    lanes_emit(&source, &checker.engine, home.templates);
    return source;
}

static int checker_make(Checker checker, Purpose purpose, Home home) {
    CSource source = checker_source(checker, home);
    return checker_compile(&source, purpose, home.folder);
}

/* Returns only if the checker gives way to one with lanes, and then how long it ran. */
static double search_and_report(int checker, Names arguments, const Request *request, Home home) {
    bool silent = false;
    EACH (report, request->reports)
        silent |= string_equal(report.path, "-");
    Ending ending = checker_supervise(checker, arguments, silent);
    if (ending.status == LURCH_EXIT_FOR_LANES)
        return ending.seconds;
    reports_write(request, ending.json, home.templates);
    exit(ending.status);
}

/* Searches without the lanes, in case that is enough. Returns the arguments for going on,
 * with the time that is left, or at least enough to find again what this search found. */
static Names head_start(Checker checker, const Request *request, Home home) {
    Names arguments = request->checker_arguments;
    checker.engine = engine_deferred(&checker.engine);
    double spent = search_and_report(checker_make(checker, PURPOSE_HEAD_START, home), arguments,
                                     request, home);
    if (request->time) {
        PUSH(arguments, "--time");
        PUSH(arguments, string_format("%.3f", fmax(strtod(request->time, NULL) - spent, spent)));
    }
    return arguments;
}

static void command_check(Checker checker, const Request *request, Home home) {
    bool lanes_can_wait = lanes_wish(request) == WISH_IF_FASTER && checker.engine.sweep.masker;
    Names arguments =
        lanes_can_wait ? head_start(checker, request, home) : request->checker_arguments;
    int program = checker_make(checker, PURPOSE_SEARCH_HERE, home);
    /* A checker writes JSON itself, and can then simply take this process over. */
    EACH (report, request->reports)
        if (!string_equal(report.format, "json"))
            (void)search_and_report(program, arguments, request, home);
    checker_launch(program, arguments);
}

static void command_replay(Model *model, Trace trace, const Request *request, Home home) {
    Text script = replay_script(model, trace);
    int program = checker_make(checker_plan(model, request, home), PURPOSE_REPLAY, home);
    Names arguments = request->checker_arguments;
    PUSH(arguments, string_format("--trace-name=%s", source_name(request->trace)));
    checker_launch_script(program, arguments, &script);
}

static Text export_text(Model *model, const char *format, const char *templates) {
    if (string_equal(format, "promela"))
        return promela_emit(model, templates);
    if (string_equal(format, "smv"))
        return smv_emit(model, templates);
    Drawing drawing = drawing_of_model(model);
    return drawing_emit(&drawing, templates);
}

static Text standalone_source(Model *model, Home home) {
    model_split(model);
    return home_embed_runtime(home, c_checker_emit(model, true, home.templates).text);
}

static void command_write(Model *model, const Request *request, Home home) {
    if (request->command == COMMAND_BUILD) {
        Purpose purpose = request->mpi ? PURPOSE_SEARCH_RANKS : PURPOSE_SEARCH_ANYWHERE;
        checker_save(checker_make(checker_plan(model, request, home), purpose, home),
                     request->output);
        return;
    }
    Text text =
        request->command == COMMAND_EXPORT ? export_text(model, request->format, home.templates)
        : request->standalone              ? standalone_source(model, home)
                              : checker_source(checker_plan(model, request, home), home).text;
    output_write(request->output, &text, 0666);
}

static void command_run(const Request *request, Home home) {
    const Inputs *inputs = inputs_read(request);
    Model *model = model_make(request, inputs);
    if (request->dump) {
        output_print(model_dump(model));
        return;
    }
    inputs_protect(inputs, request);
    if (request->depfile)
        inputs_write_depfile(inputs, request);
    if (request->command == COMMAND_CHECK)
        command_check(checker_plan(model, request, home), request, home);
    else if (request->command == COMMAND_REPLAY)
        command_replay(model, inputs->trace, request, home);
    else
        command_write(model, request, home);
}

int main(int argc, char **argv) {
    standard_streams_hold();
    workspace_catch_signals();
    json_set_alloc_funcs(heap_alloc, free);
    Request request = request_parse(argc, argv);
    if (request.help)
        output_print(help_text(request.command));
    else if (request.version)
        output_print("lurch " LURCH_VERSION "\n");
    else if (request.command == COMMAND_REPORT)
        reports_convert(&request, home_find(argv[0]).templates);
    else if (request.command == COMMAND_INIT && !request.dump)
        command_init(&request);
    else
        command_run(&request, home_find(argv[0]));
    return 0;
}
