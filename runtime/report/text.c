/* The report as text. Each finding starts with its place, as a compiler's messages do. */
#include "report/report.h"

#include <unistd.h>

enum { MOST_LISTED = 8, MOST_IN_A_STEP = 4, MOST_STEPS = 400, WIDEST_COLUMN = 44 };

static const char *painted(FILE *out, const char *colour, const char *text) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool plain = !isatty(fileno(out)) || (refusal && *refusal) ||
                 (terminal && strcmp(terminal, "dumb") == 0);
    return plain ? text : lurch_format("\033[%sm%s\033[0m", colour, text);
}

static const char *place(LurchPlace at) {
    if (!at.file)
        return "lurch";
    return at.line > 0 ? lurch_format("%s:%d", at.file, at.line) : at.file;
}

static void print_remarks(FILE *out, const char *title, const LurchRemark *remarks, int count) {
    for (int i = 0; i < MIN(count, MOST_LISTED); i++)
        fprintf(out, "  %s: %s: %s\n", title, place(remarks[i].at), remarks[i].text);
    if (count > MOST_LISTED)
        fprintf(out, "  %s: %d more, which --json lists\n", title, count - MOST_LISTED);
}

static void print_model(FILE *out, const LurchModel *model) {
    fprintf(out, "%s: %d states and %d transitions, with %s semantics\n",
            painted(out, "1", model->name), model->states.count, model->transitions.count,
            model->semantics);
    Strings inputs = {(const char **)model->inputs.items, model->inputs.count, 0};
    Strings internal = {(const char **)model->internal.items, model->internal.count, 0};
    fprintf(out, "  inputs: %s\n", inputs.count ? lurch_join(inputs, 3 * MOST_LISTED) : "none");
    if (internal.count)
        fprintf(out, "  internal: %s\n", lurch_join(internal, 3 * MOST_LISTED));
    print_remarks(out, "guessed", model->guessed.items, model->guessed.count);
    print_remarks(out, "skipped", model->skipped.items, model->skipped.count);
    EACH (assumption, model->assumptions)
        fprintf(out, "  assumed: %s\n", *assumption);
    fputc('\n', out);
}

static const char *movement(const LurchModel *model, const Step *step, bool is_start) {
    Strings parts = {0};
    EACH (number, step->fired) {
        const LurchTransition *transition = &model->transitions.items[*number];
        PUSH(parts, *transition->target
                        ? lurch_format("%s -> %s", lurch_state_name(model, transition->source),
                                       transition->target)
                        : lurch_format("line %d", transition->at.line));
    }
    for (int i = 0; is_start && step->fired.count == 0 && i < step->active.count; i++)
        PUSH(parts, lurch_state_name(model, step->active.items[i]));
    return lurch_join(parts, MOST_IN_A_STEP);
}

static const char *remarks_on(const Step *step, bool is_start) {
    Strings changes = {0};
    EACH (change, step->changes)
        PUSH(changes, lurch_format("%s=%s", change->name, change->value));
    const char *text = lurch_join(changes, is_start ? MOST_IN_A_STEP : MOST_LISTED);
    if (step->effects.count > 0)
        text = lurch_format("%s%s%s", text, *text ? "  " : "",
                            lurch_join(step->effects, MOST_IN_A_STEP));
    if (step->choices.count > 0)
        text = lurch_format("%s%s%s", text, *text ? "  " : "",
                            lurch_join(step->choices, MOST_IN_A_STEP));
    if (step->notes.count > 0)
        text = lurch_format("%s%s(%s)", text, *text ? "  " : "",
                            lurch_join(step->notes, MOST_IN_A_STEP));
    return text;
}

static void print_trace(FILE *out, const LurchModel *model, const Trace *trace) {
    enum { COLUMNS = 5 };
    int count = trace->steps.count, first = MAX(0, count - MOST_STEPS), widths[COLUMNS] = {0};
    const char **cells = NEW(const char *, COLUMNS *count);
    for (int i = first; i < count; i++) {
        const Step *step = &trace->steps.items[i];
        const char *row[] = {lurch_format("%d", i),
                             lurch_format("%.10g s", step->milliseconds / 1000), step->label,
                             movement(model, step, i == 0), remarks_on(step, i == 0)};
        for (int column = 0; column < COLUMNS; column++) {
            cells[COLUMNS * i + column] = row[column];
            widths[column] = MAX(widths[column], MIN((int)strlen(row[column]), WIDEST_COLUMN));
        }
    }
    if (first > 0)
        fprintf(out, "  the first %d steps are left out here; --json has them all\n", first - 1);
    for (int i = first; i < count; i++) {
        const char **row = cells + (size_t)COLUMNS * i;
        if (trace->steps.items[i].starts_lap)
            fputs("  and then, again and again:\n", out);
        fprintf(out, "  %*s  %*s  %-*s", widths[0], row[0], widths[1], row[1],
                *row[3] || *row[4] ? widths[2] : 0, row[2]);
        if (*row[3] || *row[4])
            fprintf(out, "  %-*s%s%s", *row[4] ? widths[3] : 0, row[3], *row[4] ? "  " : "",
                    row[4]);
        fputc('\n', out);
    }
}

static const char *label_text(const char *label) {
    return label ? lurch_format("[%s] ", label) : "";
}

static void print_entry(FILE *out, const Report *report, const Entry *entry) {
    const char *title =
        lurch_format("%s[%s]", entry->error ? "error" : "warning", lurch_rule_name(entry->rule));
    const char *label = entry->breaks ? report->model->claims.items[entry->breaks - 1].label : NULL;
    fprintf(out, "%s: %s: %s%s\n", painted(out, "1", place(entry->at)),
            painted(out, entry->error ? "1;31" : "1;35", title), label_text(label), entry->message);
    if (!report->is_replay)
        print_trace(out, report->model, &entry->trace);
    else
        fprintf(out, "  at step %d\n", entry->trace.steps.count - 1);
    Strings follows = {0};
    EACH (state, entry->follows)
        PUSH(follows, lurch_format("'%s'", lurch_state_name(report->model, *state)));
    if (follows.count > 0)
        fprintf(out, "  so never entered: %s\n", lurch_join(follows, MOST_LISTED));
    if (entry->trace.assumed.count > 0)
        fprintf(out, "  this assumes: %s\n", lurch_join(entry->trace.assumed, MOST_LISTED));
    if (entry->excuse)
        fprintf(out, "  only a warning, as %s\n", entry->excuse);
    if (entry->hint && *entry->hint)
        fprintf(out, "  %s\n", entry->hint);
    fputc('\n', out);
}

static void print_slice(FILE *out, const SliceSummary *slice) {
    fprintf(out, "           in a slice of %s%ju state%s, which kept %s",
            slice->complete ? "" : "over ", (uintmax_t)slice->states, slice->states == 1 ? "" : "s",
            slice->regions.count ? lurch_join(slice->regions, MOST_LISTED) : "no region");
    if (slice->data.count)
        fprintf(out, "; data: %s", lurch_join(slice->data, MOST_LISTED));
    if (slice->timers.count)
        fprintf(out, "; timers: %s", lurch_join(slice->timers, MOST_LISTED));
    if (slice->tick > 0)
        fprintf(out, "; tick: %.10g ms", slice->tick);
    fputc('\n', out);
}

/* Most open requirements are so for one reason, which is given once, after the last of them. */
static void print_requirements(FILE *out, const Report *report) {
    static const char *const colours[] = {[STATUS_OPEN] = "33",
                                          [STATUS_PROVED] = "32",
                                          [STATUS_BROKEN] = "1;31",
                                          [STATUS_VACUOUS] = "35"};
    const char *reason = NULL;
    bool shared = true;
    fprintf(out, "requirements:%s\n",
            report->requirements.count
                ? ""
                : " none was given, so only the built-in rules were checked");
    EACH (requirement, report->requirements) {
        reason = reason ? reason : requirement->reason;
        shared &= !requirement->reason || strcmp(requirement->reason, reason) == 0;
    }
    EACH (requirement, report->requirements) {
        const Trace *witness = &requirement->witness;
        fprintf(out, "  %s  %s%s\n",
                painted(out, colours[requirement->status],
                        lurch_format("%-7s", lurch_status_name(requirement->status))),
                label_text(requirement->label), requirement->text);
        if (witness->steps.count > 0)
            fprintf(out, "           met %s%s\n", witness->lines.count ? "after: " : "at the start",
                    lurch_join(witness->lines, MOST_LISTED));
        if (requirement->slice)
            print_slice(out, requirement->slice);
        if (requirement->reason && !shared)
            fprintf(out, "           as %s\n", requirement->reason);
    }
    if (reason && shared)
        fprintf(out, "  what is open is so because %s\n", reason);
    fputc('\n', out);
}

static int count_marks(const uint8_t *marks, int count) {
    int marked = 0;
    while (count-- > 0)
        marked += marks[count];
    return marked;
}

static void print_verdict(FILE *out, const Report *report) {
    const LurchModel *model = report->model;
    Strings words = report->summary;
    const char *colour = report->verdict == VERDICT_OPEN ? "1;33" : "1;32";
    fprintf(out, "%s: %s\n", painted(out, colour, lurch_verdict_name(report->verdict)),
            words.items[0]);
    for (int i = 1; i < words.count; i++)
        fprintf(out, "  %s\n", words.items[i]);
    fprintf(out,
            "  entered %d of %d states and fired %d of %d transitions, in %ju paths, %ju steps and "
            "%.3f s\n",
            count_marks(report->entered, model->states.count), model->states.count,
            count_marks(report->fired, model->transitions.count), model->transitions.count,
            (uintmax_t)report->paths, (uintmax_t)report->steps, report->seconds);
    if (!report->why_not_lanes)
        fprintf(out, "  engine: lanes, for %ju of the paths\n", (uintmax_t)report->lane_paths);
    else if (report->verdict != VERDICT_COMPLETE)
        fprintf(out, "  engine: scalar; no lanes, as %s\n", report->why_not_lanes);
}

void lurch_report_text(const Report *report, FILE *out) {
    const LurchModel *model = report->model;
    print_model(out, model);
    if (report->is_replay) {
        print_trace(out, model, &report->replayed);
        fputc('\n', out);
    }
    EACH (entry, report->entries)
        print_entry(out, report, entry);
    EACH (cut, report->cuts)
        fprintf(out, "%s: note: a path was cut: %s\n", place(cut->at), cut->text);
    if (!report->is_replay) {
        print_requirements(out, report);
        print_verdict(out, report);
    }
    int errors = report->errors, warnings = report->entries.count - errors;
    fprintf(out, "%s%d error%s, %d warning%s\n", report->interrupted ? "interrupted: " : "", errors,
            errors == 1 ? "" : "s", warnings, warnings == 1 ? "" : "s");
}
