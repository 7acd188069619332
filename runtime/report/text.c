/* The report as text. Each finding starts with its place, as a compiler's messages do. */
#include "report/report.h"

#include "report/width.h"

#include <ctype.h>
#include <unistd.h>

enum { MOST_LISTED = 8, MOST_IN_A_STEP = 4, MOST_STEPS = 400, WIDEST_COLUMN = 44 };
enum { TWO_LINES = 3 * SCREEN_WIDTH / 2 }; /* the room for a list that may be folded once */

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

/* The message starts on the line of its place, where editors and scripts look for it. */
static void print_headline(FILE *out, LurchPlace at, const char *colour, const char *title,
                           const char *message) {
    fprintf(out, "%s: %s: ", painted(out, "1", place(at)), painted(out, colour, title));
    lurch_print_sentence(out, message);
}

static void print_names(FILE *out, const char *title, const char *const *items, int count) {
    Strings names = {(const char **)items, count, 0};
    const char *list = lurch_join_within(names, 3 * MOST_LISTED, TWO_LINES);
    lurch_print_folded(out, 4, lurch_format("  %s: %s", title, count ? list : "none"));
}

static void print_head(FILE *out, const LurchModel *model) {
    fprintf(out, "%s: %d states and %d transitions, with %s semantics\n",
            painted(out, "1", model->name), model->states.count, model->transitions.count,
            model->semantics);
    print_names(out, "inputs", model->inputs.items, model->inputs.count);
    if (model->internal.count)
        print_names(out, "internal", model->internal.items, model->internal.count);
    fputc('\n', out);
}

/* The name that an expression starts with, or NULL for a remark in words. */
static const char *leading_name(const char *text) {
    text += strspn(text, "!( ");
    int length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$')
        length++;
    bool in_words = text[length] == ' ' &&
                    (isalpha((unsigned char)text[length + 1]) || text[length + 1] == '\'');
    return length && !in_words ? lurch_format("%.*s", length, text) : NULL;
}

typedef struct {
    const char *name;
    int count;
} Tally;

static int compare_tallies(const void *a, const void *b) {
    const Tally *left = a, *right = b;
    return left->count != right->count ? right->count - left->count
                                       : strcmp(left->name, right->name);
}

/* Many guesses mostly have a few causes, such as one object of the host's. */
static void print_most_guessed(FILE *out, const LurchModel *model) {
    LIST(Tally) uses = {0}, tallies = {0};
    EACH (remark, model->guessed)
        if (leading_name(remark->text))
            PUSH(uses, (Tally){leading_name(remark->text), 1});
    SORT(uses, compare_tallies);
    EACH (use, uses)
        if (tallies.count && strcmp(tallies.items[tallies.count - 1].name, use->name) == 0)
            tallies.items[tallies.count - 1].count++;
        else
            PUSH(tallies, *use);
    SORT(tallies, compare_tallies);
    Strings names = {0};
    EACH (tally, tallies)
        if (tally->count > 1 && names.count < MOST_IN_A_STEP)
            PUSH(names, lurch_format("%s (%d)", tally->name, tally->count));
    if (names.count)
        lurch_print_folded(
            out, 4, lurch_format("  guessed most often: %s", lurch_join(names, MOST_IN_A_STEP)));
}

/* Of a long list it prints the first few, and those that give a setting to add. */
static void print_remarks(FILE *out, const LurchModel *model, const char *title,
                          const LurchRemark *remarks, int count) {
    enum { SAMPLES = 3 };
    int shown = 0;
    for (int i = 0; i < count && shown < MOST_LISTED; i++) {
        if (count > MOST_LISTED && i >= SAMPLES && !strstr(remarks[i].text, ", add: "))
            continue;
        const char *where = lurch_without_folder(model, place(remarks[i].at));
        lurch_print_sentence(out, lurch_format("  %s: %s: %s", title, where, remarks[i].text));
        shown++;
    }
    if (count > shown)
        fprintf(out, "  %s: %d more, which --json lists\n", title, count - shown);
}

static void print_limits(FILE *out, const LurchModel *model) {
    if (!model->guessed.count && !model->skipped.count && !model->assumptions.count)
        return;
    fputs("model:\n", out);
    print_remarks(out, model, "guessed", model->guessed.items, model->guessed.count);
    if (model->guessed.count > MOST_LISTED)
        print_most_guessed(out, model);
    print_remarks(out, model, "skipped", model->skipped.items, model->skipped.count);
    EACH (assumption, model->assumptions)
        lurch_print_sentence(
            out, lurch_format("  assumed: %s", lurch_without_folder(model, *assumption)));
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

/* Its changes, effects, choices and notes, as far as it has any. */
static Strings remarks_on(const Step *step, bool is_start) {
    enum { ROOM = SCREEN_WIDTH - WIDEST_COLUMN / 2 };
    Strings changes = {0}, remarks = {0};
    EACH (change, step->changes)
        PUSH(changes, lurch_format("%s=%s", change->name, change->value));
    if (changes.count > 0)
        PUSH(remarks, is_start ? lurch_join_within(changes, MOST_IN_A_STEP, ROOM)
                               : lurch_join(changes, MOST_LISTED));
    if (step->effects.count > 0)
        PUSH(remarks, lurch_join_within(step->effects, MOST_IN_A_STEP, ROOM));
    if (step->choices.count > 0)
        PUSH(remarks, lurch_join_within(step->choices, MOST_IN_A_STEP, ROOM));
    if (step->notes.count > 0)
        PUSH(remarks, lurch_format("(%s)", lurch_join(step->notes, MOST_IN_A_STEP)));
    return remarks;
}

enum { NUMBER, TIME, LABEL, MOVEMENT, COLUMNS };

/* Remarks that do not fit beside the step go under it. */
static void print_step(FILE *out, const char **row, const int *widths, Strings remarks) {
    int indent = widths[NUMBER] + widths[TIME] + 8;
    const char *start =
        lurch_format("  %*s  %*s  ", widths[NUMBER], row[NUMBER], widths[TIME], row[TIME]);
    const char *whole =
        lurch_format("%s%-*s  %-*s  %s", start, widths[LABEL], row[LABEL], widths[MOVEMENT],
                     row[MOVEMENT], lurch_concatenate(remarks, "  "));
    if (remarks.count > 0 && strlen(whole) <= SCREEN_WIDTH) {
        fprintf(out, "%s\n", whole);
        return;
    }
    if (*row[MOVEMENT])
        lurch_print_folded(
            out, indent,
            lurch_format("%s%-*s  %s", start, widths[LABEL], row[LABEL], row[MOVEMENT]));
    else
        fprintf(out, "%s%s\n", start, row[LABEL]);
    EACH (remark, remarks)
        lurch_print_folded(out, indent + 2, lurch_format("%*s%s", indent, "", *remark));
}

static void print_trace(FILE *out, const LurchModel *model, const Trace *trace) {
    int count = trace->steps.count, first = MAX(0, count - MOST_STEPS), widths[COLUMNS] = {0};
    const char **cells = NEW(const char *, COLUMNS *count);
    for (int i = first; i < count; i++) {
        const Step *step = &trace->steps.items[i];
        const char *row[] = {lurch_format("%d", i),
                             lurch_format("%.10g s", step->milliseconds / 1000), step->label,
                             movement(model, step, i == 0)};
        for (int column = 0; column < COLUMNS; column++) {
            cells[COLUMNS * i + column] = row[column];
            widths[column] = MAX(widths[column], MIN((int)strlen(row[column]), WIDEST_COLUMN));
        }
    }
    if (first > 0)
        fprintf(out, "  the first %d steps are left out here; --json has them all\n", first - 1);
    for (int i = first; i < count; i++) {
        const Step *step = &trace->steps.items[i];
        if (step->starts_lap)
            fputs("  and then, again and again:\n", out);
        print_step(out, cells + (size_t)COLUMNS * i, widths, remarks_on(step, i == 0));
    }
}

static const char *label_text(const char *label) {
    return label ? lurch_format("[%s] ", label) : "";
}

static void print_entry(FILE *out, const Report *report, const Entry *entry) {
    const char *title =
        lurch_format("%s[%s]", entry->error ? "error" : "warning", lurch_rule_name(entry->rule));
    const char *label = entry->breaks ? report->model->claims.items[entry->breaks - 1].label : NULL;
    print_headline(out, entry->at, entry->error ? "1;31" : "1;35", title,
                   lurch_format("%s%s", label_text(label),
                                lurch_without_folder(report->model, entry->message)));
    if (!report->is_replay)
        print_trace(out, report->model, &entry->trace);
    else
        fprintf(out, "  at step %d\n", entry->trace.steps.count - 1);
    Strings follows = {0};
    EACH (state, entry->follows)
        PUSH(follows, lurch_format("'%s'", lurch_state_name(report->model, *state)));
    if (follows.count > 0)
        lurch_print_folded(
            out, 4, lurch_format("  so never entered: %s", lurch_join(follows, MOST_LISTED)));
    if (entry->trace.assumed.count > 0)
        lurch_print_folded(
            out, 4,
            lurch_format("  this assumes: %s", lurch_join(entry->trace.assumed, MOST_LISTED)));
    if (entry->excuse)
        fprintf(out, "  only a warning, as %s\n", entry->excuse);
    if (entry->hint && *entry->hint)
        lurch_print_sentence(out, lurch_format("  %s", entry->hint));
    fputc('\n', out);
}

static void print_one_accepted(FILE *out, const LurchModel *model, const Accepted *accepted) {
    const Entry *entry = &accepted->entry;
    const char *line = lurch_format("  %s: %s", place(entry->at), entry->message);
    lurch_print_sentence(out, lurch_without_folder(model, line));
    if (accepted->elsewhere)
        fprintf(out, "    this is in '%s', and is accepted only because '%s' is active\n",
                lurch_state_name(model, entry->states.items[0]), accepted->by->state_name);
}

static void print_accepted(FILE *out, const Report *report) {
    const Accepted *all = report->accepted.items;
    for (int first = 0, end = 0; first < report->accepted.count; first = end) {
        while (end < report->accepted.count && all[end].by == all[first].by)
            end++;
        fprintf(out, "accepted by '%s':\n", lurch_ignore_text(all[first].by));
        for (int i = first; i < MIN(end, first + MOST_LISTED); i++)
            print_one_accepted(out, report->model, &all[i]);
        if (end - first > MOST_LISTED)
            fprintf(out, "  %d more, which --json lists\n", end - first - MOST_LISTED);
    }
    if (report->accepted.count > 0)
        fputc('\n', out);
}

static void print_known(FILE *out, const Report *report) {
    if (!report->baseline)
        return;
    fprintf(out, "accepted by the baseline:%s\n",
            report->known.count          ? ""
            : report->baseline_has_chart ? " nothing"
                                         : " nothing, as it has no report on this chart");
    for (int i = 0; i < MIN(report->known.count, MOST_LISTED); i++)
        print_one_accepted(out, report->model, &(Accepted){.entry = report->known.items[i]});
    if (report->known.count > MOST_LISTED)
        fprintf(out, "  %d more, which --json lists\n", report->known.count - MOST_LISTED);
    if (report->not_found_again)
        fprintf(out, "  this run did not meet %d of the baseline's findings\n",
                report->not_found_again);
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
        lurch_print_folded(out, 4,
                           lurch_format("  %s", lurch_without_folder(model, words.items[i])));
    fprintf(out,
            "  entered %d of %d states and fired %d of %d transitions, in %ju paths, %ju steps and "
            "%.3f s\n",
            count_marks(report->entered, model->states.count), model->states.count,
            count_marks(report->fired, model->transitions.count), model->transitions.count,
            (uintmax_t)report->paths, (uintmax_t)report->steps, report->seconds);
    if (!report->why_not_lanes)
        fprintf(out, "  engine: lanes, for %ju of the paths\n", (uintmax_t)report->lane_paths);
    else if (report->verdict != VERDICT_COMPLETE)
        fprintf(out, "  engine: scalar; no lanes, as %s\n",
                lurch_without_folder(model, report->why_not_lanes));
}

/* All between the findings and the last line. */
static void print_details(FILE *out, const Report *report) {
    EACH (cut, report->cuts)
        print_headline(out, cut->at, "1", "note", lurch_format("a path was cut: %s", cut->text));
    if (report->cuts.count > 0)
        fputc('\n', out);
    print_accepted(out, report);
    print_known(out, report);
    print_limits(out, report->model);
    if (!report->is_replay) {
        print_requirements(out, report);
        print_verdict(out, report);
    }
}

void lurch_report_text(const Report *report, bool quiet, FILE *out) {
    if (!quiet)
        print_head(out, report->model);
    if (!quiet && report->is_replay) {
        print_trace(out, report->model, &report->replayed);
        fputc('\n', out);
    }
    EACH (entry, report->entries)
        print_entry(out, report, entry);
    if (!quiet)
        print_details(out, report);
    int errors = report->errors, warnings = report->entries.count - errors;
    fprintf(out, "%s%d error%s, %d warning%s", report->interrupted ? "interrupted: " : "", errors,
            errors == 1 ? "" : "s", warnings, warnings == 1 ? "" : "s");
    if (report->baseline)
        fprintf(out, ", %d accepted by the baseline", report->known.count);
    fputc('\n', out);
}
