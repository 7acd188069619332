#include "drive/starter.h"

#include "drive/output.h"
#include "drive/suggest.h"
#include "lower/events/input_setting.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Wider bounds than this are those of a type, and say nothing about the chart. */
enum { WIDEST_RANGE = 1 << 16 };

/* No name from the chart may end the comment that it is in. */
PRINTF_LIKE(2) static void comment(Text *out, const char *format, ...) {
    Text line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&line, format, arguments);
    va_end(arguments);
    for (size_t at = 0; at < line.length; at++)
        if ((unsigned char)line.bytes[at] < ' ')
            line.bytes[at] = ' ';
    text_print(out, "#%s\n", text_string(&line));
}

static const char *in_state(const ModelState *state) {
    const char *name = state->chart ? string_format("%s.%s", state->chart, state->id) : state->id;
    return string_format("In(%s)", setting_quote(name));
}

static void inputs_write(Text *out) {
    text_print(out, "\n# --- The world outside ---\n\n"
                    "# An event that the chart awaits but does not send is taken to come from\n"
                    "# outside, at any time. To say what it carries and when it can come, write\n"
                    "#     input EVENT FIELD=1..9 FIELD=a,b when EXPR\n"
                    "# and for one that never comes from outside, internal EVENT.\n");
    Inputs inputs = inputs_all();
    EACH (input, inputs) {
        if (input->services.count || input->setting)
            continue;
        /* A line that lists fields must list them all, and an opaque one has no values. */
        bool incomplete = input_has_opaque_member(input);
        comment(out, "%s", input_setting_spell(input, !incomplete));
        if (incomplete)
            comment(out, "     or, with the real values: %s", input_setting_spell(input, true));
    }
    text_print(out, "\n# If the input lines are all that the world can do, and there is no host:\n"
                    "#closed\n");
}

static void ranges_write(Text *out, const Model *model) {
    bool explained = false;
    EACH (watch, model->watches) {
        const Variable *number = watch.number;
        if (!number || watch.tag || watch.fixed_tag != LURCH_TAG_NUMBER)
            continue;
        if (!explained)
            text_print(out, "\n# The range that each number must stay in.\n");
        explained = true;
        if (!number->real && number->low > -WIDEST_RANGE && number->high < WIDEST_RANGE)
            comment(out, "range %s %d..%d", watch.name, (int)number->low, (int)number->high);
        else
            comment(out, "     range %s LO..HI    (no bound was inferred)", watch.name);
    }
}

static void ends_write(Text *out, const Model *model) {
    bool *can_leave = NEW_ARRAY(bool, model->states.count), explained = false;
    EACH (transition, model->transitions)
        if (transition.targets.count && !transition.handles_errors)
            can_leave[transition.source] = true;
    EACH (state, model->states) {
        can_leave[state_at] |= state.parent != NONE && can_leave[state.parent];
        if (!state.atomic || state.final || can_leave[state_at])
            continue;
        if (!explained)
            text_print(out, "\n# No transition leaves these states. Where stopping is intended:\n");
        explained = true;
        comment(out, "end %s", in_state(&state));
    }
}

static void claims_write(Text *out, const Model *model) {
    const ModelState *first = NULL, *last = NULL;
    EACH (state, model->states)
        if (state.atomic && !state.final) {
            last = &model->states.items[state_at];
            first = first ? first : last;
        }
    const char *home = first ? in_state(first) : "EXPR", *away = last ? in_state(last) : "EXPR";
    text_print(out, "\n# --- What to check ---\n\n"
                    "# Deadlocks, livelocks, unhandled errors and dead parts need no setting.\n"
                    "# These show the form of your own claims: always true, true at least once,\n"
                    "# true again and again, and always followed by.\n");
    comment(out, "     invariant !(%s && %s)", home, away);
    comment(out, "     reachable %s", away);
    comment(out, "     progress %s", home);
    comment(out, "     leads-to %s ~> %s", away, home);
    ranges_write(out, model);
    ends_write(out, model);
    text_print(out, "\n# To accept a finding:\n#     ignore RULE STATE [EVENT]\n");
}

static void suggestions_write(Text *out, const Model *model) {
    Suggestions suggestions = suggestions_make(model);
    if (suggestions.count)
        text_print(
            out,
            "\n# --- Suggested by the chart's shape and names; keep those that you mean ---\n");
    EACH (suggestion, suggestions) {
        text_print(out, "\n");
        comment(out, " %s", suggestion.sentence);
        comment(out, "%s", suggestion.line);
    }
}

static void remarks_write(Text *out, const char *title, Remarks remarks) {
    EACH (remark, remarks)
        comment(out, " %s, line %d: %s", title, remark.at.line, remark.text);
}

static Text starter_text(const Model *model) {
    Text out = {0};
    comment(&out, " Settings for %s, which lurch reads when it checks the chart.", model->name);
    text_print(&out, "# A line with no space after its # is what lurch inferred or suggests.\n"
                     "# Remove the # to use it. Until then, this file changes nothing.\n\n");
    comment(&out, "semantics %s", model->semantics);
    inputs_write(&out);
    claims_write(&out, model);
    suggestions_write(&out, model);
    if (model->guessed.count || model->skipped.count || model->assumptions.count)
        text_print(&out, "\n# --- What lurch took for granted ---\n\n");
    remarks_write(&out, "guessed", model->guessed);
    remarks_write(&out, "skipped", model->skipped);
    EACH (assumption, model->assumptions)
        comment(&out, " assumed: %s", assumption);
    return out;
}

static _Noreturn void fail_exists(const char *path) {
    fail_at((Location){0},
            "'%s' exists, and 'lurch init' never overwrites a file; '-o -' prints a new one", path);
}

void starter_require_absent(const char *path) {
    struct stat status;
    if (!string_equal(path, "-") && lstat(path, &status) == 0)
        fail_exists(path);
}

void starter_write(const Model *model, const char *path) {
    Text text = starter_text(model);
    if (string_equal(path, "-")) {
        output_print(text_string(&text));
        return;
    }
    /* The empty file claims the name, so that only it can be replaced. */
    int claim = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (claim < 0 && errno == EEXIST)
        fail_exists(path);
    if (claim < 0 || close(claim) != 0 || !output_replace(path, &text, 0666)) {
        int error = errno;
        if (claim >= 0)
            unlink(path);
        fail_tool("cannot write '%s': %s", path, strerror(error));
    }
    output_print(string_format("wrote %s\n", path));
}
