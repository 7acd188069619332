/* The account of a comparison as text, and as JSON. */
#include "diff/account.h"

#include "report/json_writer.h"
#include "report/width.h"

static const char *const SIDE_NAMES[] = {"old", "new"};

/* ---- Text. */

enum { MOST_LISTED = 8, MOST_STEPS = 400, LABEL_COLUMN = 14 };

static const char *side_text(const SideStep *step, bool with_lines) {
    Strings parts = {0}, lines = {0};
    PUSH(parts, step->settled ? lurch_format("%s %s", step->finished ? "finished in" : "in",
                                             lurch_join(step->active, 2 * MOST_LISTED))
                              : "does not come to rest");
    if (step->outputs.count)
        PUSH(parts, lurch_join(step->outputs, 2 * MOST_LISTED));
    EACH (place, step->fired)
        PUSH(lines, lurch_format("%d", place->line));
    if (with_lines && lines.count)
        PUSH(parts, lurch_format("by line%s %s", lines.count > 1 ? "s" : "",
                                 lurch_join(lines, MOST_LISTED)));
    return lurch_concatenate(parts, "; ");
}

/* A step has one line for both charts where that would be the same. */
static void step_print(FILE *out, const ShownStep *step, bool is_last) {
    const char *texts[] = {side_text(&step->sides[0], is_last),
                           side_text(&step->sides[1], is_last)};
    bool alike = !is_last && strcmp(texts[0], texts[1]) == 0;
    fprintf(out, "  %8.15g ms  %s\n", step->milliseconds, step->label ? step->label : "(start)");
    EACH (choice, step->choices)
        fprintf(out, "%*s%s\n", LABEL_COLUMN + 1, "", *choice);
    for (int side = 0; side < 2 - alike; side++)
        lurch_print_folded(out, LABEL_COLUMN + 9,
                           lurch_format("%*s%-6s%s", LABEL_COLUMN + 3, "",
                                        alike ? "both" : SIDE_NAMES[side], texts[side]));
}

static void lines_print(FILE *out, const char *title, const char *const *lines, int count) {
    for (int at = 0; at < count; at++)
        fprintf(out, "  %s%s\n", title, lines[at]);
}

static void difference_print(FILE *out, const Difference *difference) {
    int count = difference->steps.count;
    fprintf(out, "%s:%d: difference: %s\n", difference->at.file, difference->at.line,
            difference->message);
    if (count > MOST_STEPS)
        fprintf(out, "  (%d steps are left out; --json has them)\n", count - MOST_STEPS);
    for (int at = MAX(0, count - MOST_STEPS); at < count; at++)
        step_print(out, &difference->steps.items[at], at == count - 1);
    lines_print(out, "assumed: ", difference->assumed.items,
                MIN(difference->assumed.count, MOST_LISTED));
    if (difference->assumed.count > MOST_LISTED)
        fprintf(out, "  assumed: %d more\n", difference->assumed.count - MOST_LISTED);
}

void lurch_account_text(const Account *account, FILE *out) {
    const LurchPair *pair = account->pair;
    if (account->difference)
        difference_print(out, account->difference);
    fprintf(out, "%s\n", account->summary.items[0]);
    lines_print(out, "", account->summary.items + 1, account->summary.count - 1);
    if (!account->difference)
        lines_print(out, "", account->gaps.items, account->gaps.count);
    lines_print(out, "note: ", pair->notes.items, pair->notes.count);
}

/* ---- JSON. */

static void strings_write(Json *json, const char *key, Strings strings) {
    lurch_json_strings(json, key, strings.items, strings.count);
}

static void step_write(Json *json, const char *key, const ShownStep *step) {
    lurch_json_open(json, key, '{');
    lurch_json_string(json, "label", step->label);
    lurch_json_number(json, "time", step->milliseconds);
    strings_write(json, "choices", step->choices);
    EACH_SIDE (number) {
        const SideStep *side = &step->sides[number];
        lurch_json_open(json, SIDE_NAMES[number], '{');
        strings_write(json, "active", side->active);
        strings_write(json, "outputs", side->outputs);
        lurch_json_bool(json, "finished", side->finished);
        lurch_json_open(json, "fired", '[');
        EACH (place, side->fired) {
            lurch_json_open(json, NULL, '{');
            lurch_json_place(json, *place);
            lurch_json_close(json, '}');
        }
        lurch_json_close(json, ']');
        lurch_json_close(json, '}');
    }
    lurch_json_close(json, '}');
}

static void difference_write(Json *json, const Difference *difference) {
    lurch_json_open(json, "difference", '{');
    lurch_json_string(json, "kind", difference->kind);
    lurch_json_string(json, "message", difference->message);
    lurch_json_place(json, difference->at);
    lurch_json_number(json, "length", difference->steps.count - 1);
    lurch_json_bool(json, "shortest", difference->shortest);
    strings_write(json, "old_trace", difference->traces[0]);
    strings_write(json, "new_trace", difference->traces[1]);
    strings_write(json, "assumed", difference->assumed);
    step_write(json, "start", difference->steps.items);
    lurch_json_open(json, "steps", '[');
    for (int at = 1; at < difference->steps.count; at++)
        step_write(json, NULL, &difference->steps.items[at]);
    lurch_json_close(json, ']');
    lurch_json_close(json, '}');
}

static void search_write(Json *json, const Account *account) {
    const LurchPair *pair = account->pair;
    lurch_json_open(json, "search", '{');
    lurch_json_string(json, "verdict", account->complete ? "complete" : "open");
    lurch_json_bool(json, "exact", account->exact);
    lurch_json_count(json, "states", account->states);
    lurch_json_number(json, "depth", account->depth);
    lurch_json_count(json, "paths", account->paths);
    lurch_json_count(json, "steps", account->steps);
    lurch_json_number(json, "tick", (double)pair->tick / pair->sides[0].slice->model->time_scale);
    lurch_json_bool(json, "interrupted", account->interrupted);
    strings_write(json, "summary", account->summary);
    strings_write(json, "gaps", account->gaps);
    lurch_json_strings(json, "notes", pair->notes.items, pair->notes.count);
    lurch_json_close(json, '}');
}

void lurch_account_json(const Account *account, FILE *out) {
    Json json = {.out = out};
    lurch_json_open(&json, NULL, '{');
    lurch_json_number(&json, "format", 1);
    lurch_json_string(&json, "version", account->pair->sides[0].slice->model->version);
    if (account->difference)
        difference_write(&json, account->difference);
    else
        lurch_json_string(&json, "difference", NULL);
    search_write(&json, account);
    EACH_SIDE (number) {
        const LurchModel *model = account->pair->sides[number].slice->model;
        lurch_json_open(&json, SIDE_NAMES[number], '{');
        lurch_json_string(&json, "file", account->pair->sides[number].path);
        lurch_json_strings(&json, "inputs", model->inputs.items, model->inputs.count);
        lurch_json_strings(&json, "internal", model->internal.items, model->internal.count);
        lurch_json_remarks(&json, "guessed", model->guessed.items, model->guessed.count);
        lurch_json_remarks(&json, "skipped", model->skipped.items, model->skipped.count);
        lurch_json_close(&json, '}');
    }
    lurch_json_close(&json, '}');
}
