/* Each finding of the baseline accepts one finding with the same identity, so a second one that is
 * like it is new. A warning never accepts an error.
 *
 * A report of one check is taken to be about this chart, wherever that was then. A report from
 * `lurch check --each` has many `runs`, and the chart's path picks one. */
#include "report/baseline.h"

#include "lurch_identity.h"
#include "report/json_reader.h"

#include <errno.h>
#include <limits.h>

static _Noreturn void refuse(const char *path, const char *reason) {
    lurch_refuse(lurch_format("cannot use the baseline '%s': %s", path, reason));
}

static const char *file_read(const char *path) {
    enum { MOST_BYTES = 1 << 30 };
    FILE *file = fopen(path, "r");
    if (!file)
        refuse(path, strerror(errno));
    char *text = NULL;
    size_t length = 0, room = BUFSIZ;
    do {
        text = lurch_resize(text, (room *= 2) + 1);
        length += fread(text + length, 1, room - length, file);
    } while (length == room && room < MOST_BYTES);
    int error = ferror(file) ? errno : length == room ? EFBIG : 0;
    fclose(file);
    if (error)
        refuse(path, strerror(error));
    text[length] = '\0';
    return text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0); /* past a byte-order mark */
}

/* "" where there is no such string. */
static const char *text_of(const char *object, const char *key) {
    const char *text = lurch_json_text(lurch_json_member(object, key));
    return text ? text : "";
}

static double number_of(const char *object, const char *key) {
    const char *number = lurch_json_member(object, key);
    return number ? strtod(number, NULL) : 0;
}

static Strings texts_of(const char *object, const char *key) {
    Strings items = lurch_json_items(lurch_json_member(object, key)), texts = {0};
    EACH (item, items)
        PUSH(texts, **item == '"' ? lurch_json_text(*item) : "");
    return texts;
}

static const char *real_path(const char *path) {
    return realpath(path, NEW(char, PATH_MAX));
}

/* How well a stored path names the chart, or 0 if it names another. One that leads to no file, from
 * here or from the baseline's folder, must be the end of the chart's real path. */
static size_t path_fit(const char *stored, const char *chart, const char *baseline) {
    const char *real = real_path(chart), *stored_real = real_path(stored);
    const char *slash = strrchr(baseline, '/');
    if (!stored_real && slash)
        stored_real = real_path(lurch_format("%.*s/%s", (int)(slash - baseline), baseline, stored));
    real = real ? real : chart;
    if (strcmp(stored, chart) == 0 || (stored_real && strcmp(stored_real, real) == 0))
        return PATH_MAX;
    while (strncmp(stored, "./", 2) == 0 || strncmp(stored, "../", 3) == 0)
        stored = strchr(stored, '/') + 1;
    size_t length = strlen(stored), before = strlen(real) - length;
    bool ends = length < strlen(real) && real[before - 1] == '/' && !strcmp(real + before, stored);
    return ends && !stored_real ? length : 0;
}

/* The names of the files that come before the options: the other charts of a system, and any C. */
static const char *companions(Strings arguments) {
    Strings names = {0};
    for (int i = 0; i < arguments.count && *arguments.items[i] != '-'; i++) {
        const char *slash = strrchr(arguments.items[i], '/');
        PUSH(names, slash ? slash + 1 : arguments.items[i]);
    }
    return lurch_concatenate(names, "/");
}

/* A chart may be the first of several systems, and then its companions decide. */
static const char *run_find(const char *runs, const LurchModel *model, const char *baseline) {
    Strings all = lurch_json_items(runs);
    Strings arguments = {(const char **)model->arguments.items, model->arguments.count, 0};
    const char *best = NULL;
    size_t best_fit = 1;
    EACH (run, all) {
        const char *about = lurch_json_member(*run, "model");
        size_t fit =
            2 * path_fit(text_of(about, "file"), model->at.file ? model->at.file : "", baseline) +
            (strcmp(companions(texts_of(about, "arguments")), companions(arguments)) == 0);
        if (fit > best_fit) {
            best = *run;
            best_fit = fit;
        }
    }
    return best;
}

static const char *stored_condition(Strings transitions, double line, const char *state) {
    EACH (transition, transitions) {
        const char *fired = lurch_json_member(*transition, "fired");
        if (number_of(*transition, "line") != line || (fired && *fired == 't'))
            continue;
        const char *chart = text_of(*transition, "chart"), *id = text_of(*transition, "source");
        if (strcmp(*chart ? lurch_format("%s.%s", chart, id) : id, state) == 0)
            return text_of(*transition, "condition");
    }
    return "";
}

static void known_add(Baseline *baseline, const char *finding, Strings transitions) {
    Strings states = texts_of(finding, "states");
    LurchFindingWords words = {text_of(finding, "rule"), text_of(finding, "message"), states.items,
                               states.count, ""};
    if (!*words.rule)
        refuse(baseline->path, "a finding has no rule");
    if (states.count && strcmp(words.rule, lurch_rule_name(LURCH_DEAD_TRANSITION)) == 0)
        words.condition = stored_condition(transitions, number_of(finding, "line"), *states.items);
    bool error = strcmp(text_of(finding, "level"), "error") == 0;
    PUSH(baseline->known, (Known){lurch_identity(lurch_format, words), error});
    baseline->has_error |= error;
}

/* What a report's own baseline accepted is held too, but not what an `ignore` did. */
Baseline lurch_baseline_read(const char *path, const LurchModel *model) {
    const char *root = lurch_json_document(file_read(path));
    const char *runs = lurch_json_member(root, "runs");
    if (number_of(root, "format") > 1)
        refuse(path, "its format needs a newer lurch");
    if (number_of(root, "format") != 1 || !(runs || lurch_json_member(root, "findings")))
        refuse(path, "it is not a JSON report, which 'lurch check --json FILE' writes");
    const char *run = runs ? run_find(runs, model, path) : root;
    Strings findings = lurch_json_items(lurch_json_member(run, "findings"));
    Strings accepted = lurch_json_items(lurch_json_member(run, "accepted"));
    Strings transitions =
        lurch_json_items(lurch_json_member(lurch_json_member(run, "coverage"), "transitions"));
    Baseline baseline = {path, .has_chart = run != NULL};
    EACH (finding, findings)
        known_add(&baseline, *finding, transitions);
    EACH (finding, accepted)
        if (strcmp(text_of(lurch_json_member(*finding, "by"), "text"), "baseline") == 0)
            known_add(&baseline, *finding, transitions);
    return baseline;
}

static const char *identity_of(const LurchModel *model, const uint8_t *fired, const Entry *entry) {
    Strings states = {0};
    EACH (state, entry->states)
        PUSH(states, lurch_state_name(model, *state));
    LurchFindingWords words = {lurch_rule_name(entry->rule), entry->message, states.items,
                               states.count, ""};
    for (int i = model->transitions.count - 1; states.count && i >= 0; i--) {
        const LurchTransition *transition = &model->transitions.items[i];
        if (!fired[i] && transition->at.line == entry->at.line &&
            transition->source == entry->states.items[0])
            words.condition = transition->condition;
    }
    return lurch_identity(lurch_format, words);
}

/* Marks a finding of the baseline as used, if there is one to accept the entry. */
static bool known_take(const Baseline *baseline, bool *used, const char *identity, bool error) {
    for (int i = 0; i < baseline->known.count; i++) {
        const Known *known = &baseline->known.items[i];
        if (!used[i] && known->error >= error && strcmp(known->identity, identity) == 0)
            return used[i] = true;
    }
    return false;
}

/* The errors come first, and so have the first pick. */
void lurch_baseline_apply(const Baseline *baseline, Report *report, const uint8_t *fired) {
    bool *used = NEW(bool, baseline->known.count);
    int kept = 0;
    EACH (entry, report->entries) {
        if (known_take(baseline, used, identity_of(report->model, fired, entry), entry->error)) {
            PUSH(report->known, *entry);
            report->errors -= entry->error;
        } else {
            report->entries.items[kept++] = *entry;
        }
    }
    report->entries.count = kept;
    report->baseline = baseline->path;
    report->baseline_has_chart = baseline->has_chart;
    report->not_found_again = baseline->known.count - report->known.count;
}
