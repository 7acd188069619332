/* The lurch command: the passes, in order. */
#include "base/workspace.h"
#include "drive/compiler.h"
#include "drive/export.h"
#include "drive/help.h"
#include "drive/home.h"
#include "drive/inputs.h"
#include "drive/launch.h"
#include "drive/output.h"
#include "drive/replay.h"
#include "drive/reports.h"
#include "drive/starter.h"
#include "lanes/lanes_emit.h"
#include "model/dump.h"
#include "model/observe.h"
#include "model/prune.h"
#include "model/split.h"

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

/* A checker writes JSON itself, and can then simply take this process over. */
static void command_check(int checker, const Request *request, const char *templates) {
    EACH (report, request->reports)
        if (!string_equal(report.format, "json"))
            reports_check(checker, request, templates);
    checker_launch(checker, request->checker_arguments);
}

static LanesWish lanes_wish(const Request *request) {
    if (string_equal(request->engine, "lanes"))
        return WISH_ALWAYS;
    if (string_equal(request->engine, "scalar") || string_equal(request->mode, "exhaust") ||
        request->command == COMMAND_REPLAY)
        return WISH_NONE;
    return request->command == COMMAND_BUILD ? WISH_IF_CHEAP : WISH_IF_FASTER;
}

static CSource source_with(const CSource *scalar, Engine engine, const char *templates) {
    CSource source = {.weight = scalar->weight};
    text_append(&source.text, scalar->text.bytes, scalar->text.length);
    lanes_emit(&source, &engine, templates);
    return source;
}

static void command_run(const Request *request, const char *home) {
    const Inputs *inputs = inputs_read(request);
    Model *model = model_make(request, inputs);
    if (request->dump) {
        output_print(model_dump(model));
        return;
    }
    inputs_protect(inputs, request);
    if (request->depfile)
        inputs_write_depfile(inputs, request);
    const char *templates = string_format("%s/templates", home);
    if (request->command == COMMAND_EXPORT) {
        Text text = export_text(model, request->format, templates);
        output_write(request->output, &text, 0666);
        return;
    }
    Text script = replay_script(model, inputs->trace);
    model_split(model);
    LanesWish wish = lanes_wish(request);
    Engine engine = engine_choose(model, wish);
    CSource scalar = c_checker_emit(model, templates);
    if (request->command == COMMAND_CHECK && wish == WISH_IF_FASTER && engine.sweep.masker) {
        CSource first = source_with(&scalar, engine_deferred(&engine), templates);
        reports_check(checker_compile(&first, PURPOSE_HEAD_START, home), request, templates);
    }
    CSource source = source_with(&scalar, engine, templates);

    switch (request->command) {
    case COMMAND_GEN: output_write(request->output, &source.text, 0666); break;
    case COMMAND_BUILD:
        checker_save(checker_compile(&source,
                                     request->mpi ? PURPOSE_SEARCH_RANKS : PURPOSE_SEARCH_ANYWHERE,
                                     home),
                     request->output);
        break;
    case COMMAND_REPLAY:
        checker_launch_script(checker_compile(&source, PURPOSE_REPLAY, home),
                              request->checker_arguments, &script);
    default: command_check(checker_compile(&source, PURPOSE_SEARCH_HERE, home), request, templates);
    }
}

int main(int argc, char **argv) {
    workspace_catch_signals();
    Request request = request_parse(argc, argv);
    if (request.help)
        output_print(help_text(request.command));
    else if (request.version)
        output_print("lurch " LURCH_VERSION "\n");
    else if (request.command == COMMAND_REPORT)
        reports_convert(&request, string_format("%s/templates", home_find(argv[0])));
    else if (request.command == COMMAND_INIT && !request.dump)
        command_init(&request);
    else
        command_run(&request, home_find(argv[0]));
    return 0;
}
