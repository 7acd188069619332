#include "convert/batch.h"

#include "base/file.h"
#include "convert/words.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>

static Location location_make(const char *path, int line) {
    Source *source = NEW(Source);
    source->path = path;
    return (Location){source, line, 0};
}

Batch batch_parse(const char *name, Text json) {
    json_t *root = report_load(name, json), *runs = json_object_get(root, "runs"), *item;
    Batch batch = {.is_each = json_is_array(runs)};
    size_t index;
    if (!batch.is_each)
        PUSH(batch.runs, run_of_json(name, root));
    json_array_foreach(runs, index, item) PUSH(batch.runs, run_of_json(name, item));
    json_array_foreach(json_object_get(root, "unchecked"), index, item) {
        Unchecked entry = {0};
        const char *file;
        double line, status;
        int accepted;
        if (json_unpack(item, "{ss ss ss sF sF sb}", "chart", &entry.chart, "message",
                        &entry.message, "file", &file, "line", &line, "status", &status, "accepted",
                        &accepted) != 0 ||
            line < 0 || line > INT32_MAX || status < 1 || status > UINT8_MAX)
            fail_at(location_make(name, 0), "the report is damaged in its list 'unchecked'");
        entry.at = location_make(file, (int)line);
        entry.status = (int)status;
        entry.accepted = accepted;
        PUSH(batch.unchecked, entry);
    }
    return batch;
}

/* A path need not be UTF-8, but JSON must. */
static const char *utf8_or_ascii(const char *text) {
    char *copy = (char *)string_copy(text);
    for (char *at = json_string(text) ? NULL : copy; at && *at; at++)
        if (*at & 0x80)
            *at = '?';
    return copy;
}

static json_t *brief_make(const Run *run, int number, const RunFinding *finding) {
    json_t *states = json_array();
    EACH (state, finding->states)
        json_array_append(states, json_string(words_state(run, state)));
    bool has_level = !finding->accepted_by || finding->in_baseline;
    return json_pack("{si ss ss* ss ss si so so*}", "run", number, "rule", finding->rule, "level",
                     has_level ? words_level(finding) : NULL, "message", finding->message, "file",
                     finding->at.source ? finding->at.source->path : "", "line", finding->at.line,
                     "states", states, "by",
                     finding->accepted_by ? json_pack("{ss}", "text", finding->accepted_by) : NULL);
}

static void list_write(Text *out, const char *key, Names items) {
    text_print(out, ",\n \"%s\": [%s%s]", key, items.count ? "\n  " : "",
               names_join(items, ",\n  "));
}

Text batch_write(const Batch *batch, Names reports) {
    Names findings = {0}, accepted = {0}, unchecked = {0};
    json_use_arena();
    EACH (run, batch->runs) {
        EACH (finding, run->findings)
            PUSH(findings, json_dumps(brief_make(run, run_at, &finding), 0));
        EACH (finding, run->accepted)
            PUSH(accepted, json_dumps(brief_make(run, run_at, &finding), 0));
    }
    EACH (entry, batch->unchecked)
        PUSH(unchecked,
             json_dumps(json_pack("{ss si ss ss si sb}", "chart", utf8_or_ascii(entry.chart),
                                  "status", entry.status, "message", utf8_or_ascii(entry.message),
                                  "file", utf8_or_ascii(entry.at.source->path), "line",
                                  entry.at.line, "accepted", entry.accepted),
                        0));
    Text out = {0};
    text_add(&out, "{\n \"format\": 1,\n \"version\": \"" LURCH_VERSION "\"");
    list_write(&out, "findings", findings);
    list_write(&out, "accepted", accepted);
    list_write(&out, "unchecked", unchecked);
    list_write(&out, "runs", reports);
    text_add(&out, "}\n");
    return out;
}

/* Takes `:NUMBER` off the end of the place. 0 if it does not end so. */
static int number_take(const char **place) {
    const char *colon = strrchr(*place, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")])
        return 0;
    *place = string_slice(*place, (size_t)(colon - *place));
    return (int)strtol(colon + 1, NULL, 10);
}

Unchecked unchecked_make(const char *chart, int status, const char *errors) {
    static const char MARK[] = ": error: ";
    const char *mark = strstr(errors, MARK), *start = mark;
    Unchecked entry = {chart, "it was interrupted", location_make(chart, 0), status, false};
    if (!mark)
        return entry;
    entry.message = string_slice(mark + strlen(MARK), strcspn(mark + strlen(MARK), "\n"));
    while (start > errors && start[-1] != '\n')
        start--;
    const char *place = string_slice(start, (size_t)(mark - start));
    int last = number_take(&place), before = number_take(&place);
    if (last && location_is_file(location_make(place, 0)))
        entry.at = location_make(place, before ? before : last);
    return entry;
}

/* A refusal gives line numbers in many ways, so this leaves out every number that starts a word. */
static const char *without_numbers(const char *text) {
    Text out = {0};
    for (const char *at = text; *at;)
        if (isdigit((unsigned char)*at) && at > text && strchr(" :@", at[-1]))
            at += strspn(at, "0123456789");
        else
            text_append(&out, at++, 1);
    return text_string(&out);
}

bool batch_holds_refusal(const Batch *batch, const Unchecked *refusal) {
    if (refusal->status != STATUS_BAD_INPUT || !refusal->at.line)
        return false;
    EACH (known, batch->unchecked)
        if ((string_equal(known.chart, refusal->chart) ||
             file_is_same(known.chart, refusal->chart)) &&
            string_equal(without_numbers(known.message), without_numbers(refusal->message)))
            return true;
    return false;
}

static int status_graver(int a, int b) {
    static const int mildest_first[] = {0, STATUS_UNMET, STATUS_FOUND, STATUS_BAD_INPUT,
                                        STATUS_TOOL_FAILED};
    for (int at = 0; at < COUNT_OF(mildest_first); at++)
        if (a == mildest_first[at] || b == mildest_first[at])
            return a == mildest_first[at] ? b : a;
    return a;
}

int batch_status(const Batch *batch) {
    int status = 0;
    EACH (run, batch->runs)
        status = status_graver(status, run_status(run));
    EACH (entry, batch->unchecked)
        status = status_graver(status, entry.accepted ? 0 : entry.status);
    return status;
}

const char *batch_summary(const Batch *batch) {
    int passed = 0, errors = 0, findings = 0, accepted = 0;
    EACH (run, batch->runs) {
        passed += run_status(run) == 0;
        errors += errors_count(run);
        findings += run->findings.count;
        accepted += run->accepted.count;
    }
    Text text = {0};
    text_print(&text, "%s%s: %d passed, %d failed",
               batch_status(batch) > STATUS_SIGNALLED ? "interrupted: " : "",
               words_count(batch->runs.count + batch->unchecked.count, "chart"), passed,
               batch->runs.count - passed);
    if (batch->unchecked.count)
        text_print(&text, ", %d not checked", batch->unchecked.count);
    text_print(&text, "; %s, %s", words_count(errors, "error"),
               words_count(findings - errors, "warning"));
    if (accepted)
        text_print(&text, ", %d accepted", accepted);
    return text_string(&text);
}
