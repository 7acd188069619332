/* The lurch command: the passes, in order. */
#include "base/file.h"
#include "base/workspace.h"
#include "drive/compiler.h"
#include "drive/diff.h"
#include "drive/each.h"
#include "drive/home.h"
#include "drive/host/image.h"
#include "drive/inputs.h"
#include "drive/launch.h"
#include "drive/output.h"
#include "drive/replay.h"
#include "drive/reports.h"
#include "drive/starter.h"
#include "drive/tests.h"
#include "drive/tiers.h"
#include "emit/drawing.h"
#include "export/promela.h"
#include "export/smv.h"
#include "model/dump.h"
#include "model/passes.h"
#include "read/source.h"

#include <jansson.h>
#include <stdlib.h>

static Model *model_make(const Request *request, const Inputs *inputs) {
    Model *model = lower(inputs->charts, &inputs->settings, request->trace ? &inputs->trace : NULL);
    model_prune(model);
    model_observe(model);
    model->arguments = request_model_arguments(request);
    if (inputs->code)
        image_link(model, inputs->code);
    return model;
}

static void command_init(const Request *request, Home home) {
    const char *path =
        request->output ? request->output : inputs_side_file(request->charts.items[0]);
    starter_require_absent(path);
    const Inputs *inputs = inputs_read(request, home.folder);
    starter_write(lower(inputs->charts, &inputs->settings, NULL), path);
}

static LanesWish lanes_wish(const Request *request) {
    if (string_equal(request->engine, "lanes"))
        return WISH_ALWAYS;
    if (string_equal(request->engine, "scalar") || string_equal(request->mode, "exhaust"))
        return WISH_NONE;
    return request->command == COMMAND_BUILD ? WISH_IF_CHEAP : WISH_IF_FASTER;
}

/* A checker writes JSON itself, and can then simply take this process over. Under --each,
 * the parent process writes the other formats. */
static _Noreturn void command_check(Model *model, const Settings *settings, const Request *request,
                                    Home home) {
    SlicePlan plan = slice_plan_make(model, settings, home);
    Program program = program_for_search(model, &plan, lanes_wish(request), home);
    bool converts = false, silent = false;
    EACH (report, request->reports) {
        converts |= !string_equal(report.format, "json");
        silent |= string_equal(report.path, "-");
    }
    Names arguments = request->checker_arguments;
    if (request->baseline)
        PUSH(arguments, string_format("--baseline=%s", request->baseline));
    if (!converts || request->each)
        checker_launch(program, arguments);
    Ending ending = checker_supervise(program, arguments, silent);
    reports_write(request, ending.json, home.templates);
    exit(ending.status);
}

static void command_replay(Model *model, Trace trace, const Request *request, Home home) {
    Text script = replay_script(model, trace);
    Names arguments = request->checker_arguments;
    PUSH(arguments, string_format("--trace-name=%s", source_name(request->trace)));
    checker_launch_script(program_for_replay(model, home), arguments, &script);
}

static Text export_text(Model *model, const char *format, const char *templates) {
    if (!string_equal(format, "dot"))
        image_refuse(model, "an export");
    if (string_equal(format, "promela"))
        return promela_emit(model, templates);
    if (string_equal(format, "smv"))
        return smv_emit(model, templates);
    Drawing drawing = drawing_of_model(model);
    return drawing_emit(&drawing, templates);
}

static Text standalone_source(Model *model, Home home) {
    image_refuse(model, "a standalone checker");
    model_split(model);
    return home_embed_runtime(home, c_checker_emit(model, FORM_STANDALONE, home.templates).text);
}

static CSource whole_source(Model *model, const Settings *settings, const Request *request,
                            Home home) {
    SlicePlan plan = slice_plan_make(model, settings, home);
    return checker_source(model, &plan, lanes_wish(request), home);
}

static void command_write(Model *model, const Settings *settings, const Request *request,
                          Home home) {
    if (request->command == COMMAND_BUILD) {
        Purpose purpose = request->mpi ? PURPOSE_SEARCH_RANKS : PURPOSE_SEARCH_ANYWHERE;
        CSource source = whole_source(model, settings, request, home);
        checker_save(checker_compile(&source, purpose, home.folder), request->output);
        return;
    }
    Text text = request->command == COMMAND_EXPORT
                    ? export_text(model, request->format, home.templates)
                : request->standalone ? standalone_source(model, home)
                                      : whole_source(model, settings, request, home).text;
    output_write(request->output, &text, 0666);
}

static void command_run(const Request *request, Home home) {
    Inputs *inputs = inputs_read(request, home.folder);
    inputs->settings.for_tests = request->command == COMMAND_TESTS;
    Model *model = model_make(request, inputs);
    if (request->dump) {
        output_print(model_dump(model));
        return;
    }
    inputs_protect(inputs, request);
    if (request->depfile)
        inputs_write_depfile(inputs, request);
    if (request->command == COMMAND_CHECK)
        command_check(model, &inputs->settings, request, home);
    else if (request->command == COMMAND_REPLAY)
        command_replay(model, inputs->trace, request, home);
    else if (request->command == COMMAND_TESTS)
        command_tests(model, inputs, request, home);
    else
        command_write(model, &inputs->settings, request, home);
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
    else if (request.command == COMMAND_DIFF)
        command_diff(&request, home_find(argv[0]));
    else if (request.each)
        command_each(&request, home_find(argv[0]), command_run);
    else if (request.command == COMMAND_INIT && !request.dump)
        command_init(&request, home_find(argv[0]));
    else
        command_run(&request, home_find(argv[0]));
    return 0;
}
