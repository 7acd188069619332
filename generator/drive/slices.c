#include "drive/slices.h"

#include "base/file.h"
#include "drive/compiler.h"
#include "drive/launch.h"
#include "emit/c_slice.h"
#include "model/passes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

SlicePlan slice_plan_make(const Model *whole, const Settings *settings, Home home) {
    const char *asked = getenv("LURCH_SLICES");
    if (asked && *asked && !string_among(asked, "none only"))
        fail_tool("LURCH_SLICES is '%s', and may be none or only", asked);
    SlicePlan plan = {.settings = settings, .home = home};
    /* Nothing says which regions the user's C ties together. */
    if (!string_equal(asked, "none") && !whole->host)
        plan.slices = slices_plan(whole, settings, string_equal(asked, "only"));
    return plan;
}

/* Writes the source's weight and then its text, or else what went wrong. */
static _Noreturn void source_write(const SlicePlan *plan, int number, int channel) {
    SlicedModel sliced;
    dup2(channel, STDERR_FILENO);
    if (!slice_lower(plan->slices.items[number], plan->settings, &sliced))
        _exit(STATUS_BAD_INPUT);
    model_split(sliced.model);
    CSource source = c_slice_emit(&sliced, number, plan->home.templates);
    bool written = dprintf(channel, "%lld\n%s", (long long)source.weight, source.text.bytes) > 0;
    _exit(written ? 0 : STATUS_TOOL_FAILED);
}

/* It has no text if the slice is given up. */
static CSource source_make(const SlicePlan *plan, int number) {
    int ends[2], waited = 0;
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail_tool("cannot make a slice: %s", strerror(errno));
    close(ends[child ? 1 : 0]);
    if (!child)
        source_write(plan, number, ends[1]);
    Text output = {0};
    if (!descriptor_load(ends[0], &output) || waitpid(child, &waited, 0) < 0)
        fail_tool("cannot make a slice: %s", strerror(errno));
    close(ends[0]);
    CSource source = {0};
    if (WIFEXITED(waited) && WEXITSTATUS(waited) == STATUS_BAD_INPUT)
        return source;
    if (!WIFEXITED(waited) || WEXITSTATUS(waited))
        fail_tool("cannot make a slice: %s", string_squeeze(text_string(&output)));
    char *text;
    source.weight = strtoll(text_string(&output), &text, 10);
    text_add(&source.text, text);
    return source;
}

void slices_append(CSource *source, const SlicePlan *plan) {
    Text list = {0};
    for (int number = 0; number < plan->slices.count; number++) {
        CSource slice = source_make(plan, number);
        if (!slice.text.length)
            continue;
        text_append(&source->text, slice.text.bytes, slice.text.length);
        text_print(&list, "    &%s,\n", c_slice_name(number));
    }
    text_print(&source->text,
               "\nstatic const LurchSlice *const model_slices[LURCH_MOST_SLICES + 1] = {\n"
               "%s    NULL};\n",
               text_string(&list));
}

static int slice_find(const SlicePlan *plan, int claim) {
    EACH (slice, plan->slices)
        EACH (number, slice.claims)
            if (number == claim)
                return slice_at;
    return NONE;
}

/* Either compiler stands in for the other. */
static int object_compile(CSource source, int number, bool optimised, const char *home) {
    CSource exporting = {.weight = source.weight};
    text_print(&exporting.text, "%sconst void *const lurch_slice = &%s;\n", source.text.bytes,
               c_slice_name(number));
    int object = checker_cached(&exporting, PURPOSE_SLICE, home);
    if (object < 0 && (!optimised || !compiler_exists()))
        object = checker_compile_quickly(&exporting, home);
    return object >= 0 ? object : checker_compile(&exporting, PURPOSE_SLICE, home);
}

void slices_serve(void *context) {
    const SlicePlan *plan = context;
    CSource *sources = NEW_ARRAY(CSource, plan->slices.count);
    bool *is_made = NEW_ARRAY(bool, plan->slices.count);
    for (int request[2]; read(STDOUT_FILENO, request, sizeof request) == sizeof request;) {
        int number = slice_find(plan, request[0]);
        if (number != NONE && !is_made[number]) {
            sources[number] = source_make(plan, number);
            is_made[number] = true;
        }
        if (number != NONE && sources[number].text.length)
            builder_send(object_compile(sources[number], number, request[1], plan->home.folder));
        else if (write(STDOUT_FILENO, "", 1) != 1)
            return;
    }
}
