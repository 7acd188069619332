#include "drive/tiers.h"

#include "drive/compiler.h"
#include "model/passes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A compiler may take a core from the search, and most searches end soon. So it starts only after
 * about a third of the time that it will need. */
enum { HESITATION_MS = 20, WEIGHT_A_MS = 40, LONGEST_HESITATION_MS = 999 };

/* What the builder has to compile. */
typedef struct {
    const Model *model;
    CSource scalar;
    CSource optimised; /* with no text if it is not wanted */
    bool wants_lanes;
    Home home;
} Backlog;

static CSource source_join(CSource scalar, const Engine *engine, Home home) {
    CSource source = {.weight = scalar.weight, .flags = scalar.flags};
    text_append(&source.text, scalar.text.bytes, scalar.text.length);
    lanes_emit(&source, engine, home.templates);
    return source;
}

CSource checker_source(Model *model, const SlicePlan *plan, LanesWish wish, Home home) {
    model_split(model);
    CSource scalar =
        c_checker_emit(model, plan->slices.count ? FORM_WITH_SLICES : FORM_PLAIN, home.templates);
    if (plan->slices.count)
        slices_append(&scalar, plan);
    Engine engine = engine_choose(model, wish, scalar.weight);
    return source_join(scalar, &engine, home);
}

static CSource exporting(CSource source, const char *pointer) {
    text_print(&source.text, "const void *const %s;\n", pointer);
    return source;
}

static CSource model_exported(CSource source) {
    return exporting(source, "lurch_model = &model");
}

/* The lanes need only the type of the state from the scalar code, which that starts with. */
static CSource lanes_alone(const Backlog *backlog) {
    const char *text = backlog->scalar.text.bytes, *state = strstr(text, "\nstruct State {");
    const char *end = state ? strstr(state, "\n};\n") : NULL;
    REQUIRE(end);
    CSource start = {.weight = backlog->scalar.weight};
    text_append(&start.text, text, (size_t)(end - text));
    text_add(&start.text, "\n};\n#include \"lurch_library.h\"\n");
    Engine engine = engine_choose(backlog->model, WISH_IF_FASTER, start.weight);
    return exporting(source_join(start, &engine, backlog->home), "lurch_lane_plan = &model_lanes");
}

static void backlog_build(void *context) {
    const Backlog *backlog = context;
    int64_t wait = HESITATION_MS + backlog->scalar.weight / WEIGHT_A_MS;
    wait = wait < LONGEST_HESITATION_MS ? wait : LONGEST_HESITATION_MS;
    nanosleep(&(struct timespec){.tv_nsec = wait * 1000000}, NULL);
    if (backlog->optimised.text.length)
        builder_send(
            checker_compile(&backlog->optimised, PURPOSE_BESIDE_SEARCH, backlog->home.folder));
    if (backlog->wants_lanes) {
        CSource lanes = lanes_alone(backlog);
        builder_send(checker_compile(&lanes, PURPOSE_BESIDE_SEARCH, backlog->home.folder));
    }
}

static Program loader_for(int object, Home home) {
    const char *path = string_format("%s/loader", home.folder);
    if (access(path, X_OK) != 0)
        fail_tool("cannot run '%s', which is part of lurch: %s", path, strerror(errno));
    return (Program){path, object, .switch_after = -1};
}

static Program whole_program(CSource source, Purpose purpose, Home home) {
    return program_of_descriptor(checker_compile(&source, purpose, home.folder));
}

/* `quick` or `optimised` for that tier alone, a number for Program.switch_after, or NULL. */
static const char *tiers_asked(void) {
    const char *asked = getenv("LURCH_TIERS");
    if (!asked || !*asked)
        return NULL;
    if (!string_among(asked, "quick optimised") && asked[strspn(asked, "0123456789")])
        fail_tool("LURCH_TIERS is '%s', and may be quick, optimised or a number", asked);
    return asked;
}

static int quick_object(const CSource *source, Home home) {
    return string_equal(tiers_asked(), "optimised") ? -1
                                                    : checker_compile_quickly(source, home.folder);
}

Program program_for_search(Model *model, SlicePlan *plan, LanesWish wish, Home home) {
    bool sanitized = model->host && model->host->image.sanitizers.count;
    if (compiler_is_own() || sanitized || wish == WISH_ALWAYS)
        return whole_program(checker_source(model, plan, wish, home), PURPOSE_SEARCH_HERE, home);
    const char *asked = tiers_asked();
    bool is_switch = asked && !string_among(asked, "quick optimised");
    model_split(model);
    Backlog *backlog = NEW(Backlog);
    *backlog = (Backlog){model, c_checker_emit(model, FORM_PLAIN, home.templates), .home = home};
    Engine engine = engine_deferred(model, wish, backlog->scalar.weight);
    backlog->wants_lanes = !engine.obstacle.cause;
    CSource source = model_exported(source_join(backlog->scalar, &engine, home));
    int optimised = asked ? -1 : checker_cached(&source, PURPOSE_BESIDE_SEARCH, home.folder);
    int first = optimised >= 0 ? optimised : quick_object(&source, home);
    if (first < 0)
        first = checker_compile(&source, PURPOSE_HEAD_START, home.folder);
    if (optimised < 0 && !string_equal(asked, "quick"))
        backlog->optimised = source;
    Program program = loader_for(first, home);
    if (backlog->optimised.text.length || backlog->wants_lanes)
        program.tiers = (Builder){backlog_build, backlog};
    if (plan->slices.count)
        program.slices = (Builder){slices_serve, plan};
    program.switch_after = is_switch ? strtol(asked, NULL, 10) : -1;
    return program;
}

Program program_for_replay(Model *model, Home home) {
    CSource source = model_exported(checker_source(model, &(SlicePlan){0}, WISH_NONE, home));
    /* A debugger, which is wanted for the user's C, cannot follow the loader's descriptors. */
    int object = compiler_is_own() || model->host ? -1 : quick_object(&source, home);
    return object >= 0 ? loader_for(object, home) : whole_program(source, PURPOSE_REPLAY, home);
}

/* Most of a comparison's time goes in the library, so the quick code is good enough. */
Program program_for_pair(CSource source, Home home) {
    source = exporting(source, "lurch_pair = &pair");
    int object = compiler_is_own() ? -1 : quick_object(&source, home);
    return object >= 0 ? loader_for(object, home)
                       : whole_program(source, PURPOSE_SEARCH_HERE, home);
}
