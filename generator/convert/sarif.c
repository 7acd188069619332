/* Builds the SARIF log with Jansson. Nothing is freed, since run_parse has made Jansson allocate in
 * the arena. Section numbers in the comments are those of the OASIS standard. */
#include "convert/formats.h"

#include "convert/identity.h"
#include "convert/repository.h"
#include "convert/words.h"

#include <inttypes.h>
#include <jansson.h>
#include <libxml/parser.h>
#include <libxml/uri.h>
#include <string.h>

static const char SCHEMA[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

typedef struct {
    json_t *results, *notices, *charts; /* of all the runs so far */
    Names rules;
    bool is_each, has_baseline;
    /* The run that is being added. */
    const Run *run;
    Repository repository;
    const char *name;
} Log;

/* Escapes the text, since SARIF reads braces as placeholders (3.11.5), and `[a](b)` as a link
 * (3.11.6). */
static json_t *message_make(const char *text) {
    bool like_link = strstr(text, "](") != NULL;
    Text escaped = {0};
    for (; *text; text++) {
        if (strchr("{}", *text))
            text_append(&escaped, text, 1);
        if (like_link && strchr("[]\\", *text))
            text_append(&escaped, "\\", 1);
        text_append(&escaped, text, 1);
    }
    return json_pack("{ss}", "text", text_string(&escaped));
}

static const char *uri_escape(const char *path, const char *kept) {
    xmlChar *escaped = xmlURIEscapeStr((const xmlChar *)path, (const xmlChar *)kept);
    if (!escaped)
        fail_tool("cannot write the path '%.100s' as a URI", path);
    const char *copy = string_copy((const char *)escaped);
    xmlFree(escaped);
    return copy;
}

/* The name of the run is escaped as a URI is, since a path need not be UTF-8. */
static const char *name_escape(const Log *log) {
    return uri_escape(log->name + strspn(log->name, "/"), "/+");
}

static json_t *artifact_make(const char *path) {
    bool absolute = *path == '/';
    const char *uri = string_format("%s%s", absolute ? "file://" : "", uri_escape(path, "/"));
    return json_pack("{ss ss*}", "uri", uri, "uriBaseId", absolute ? NULL : "%SRCROOT%");
}

/* Code hosts drop a result that is in no file. So a finding about a setting that was given as a
 * flag is placed at the top of the chart. */
static json_t *location_make(Log *log, Location at) {
    at = location_is_file(at) ? at : log->run->model.at;
    if (!at.source)
        return json_object();
    return json_pack("{s{so s{si}}}", "physicalLocation", "artifactLocation",
                     artifact_make(repository_path(&log->repository, at.source->path)), "region",
                     "startLine", at.line ? at.line : 1);
}

static Location step_place(const Run *run, const RunStep *step) {
    if (step->fired.count)
        return run->model.transitions.items[step->fired.items[0]].at;
    return step->active.count ? run->model.states.items[step->active.items[0]].at : run->model.at;
}

/* Each step lists every value, changed or not, since a viewer does not carry values over from the
 * step before (3.38.9). */
static json_t *step_make(Log *log, const RunStep *step, json_t *values) {
    const Run *run = log->run;
    Names active = {0};
    EACH (state, step->active)
        PUSH(active, words_state(run, state));
    json_object_set(values, "(active states)", message_make(names_join(active, ", ")));
    EACH (change, step->changed)
        json_object_set(values, change.name, message_make(change.value));
    json_t *location = location_make(log, step_place(run, step));
    json_object_set(location, "message", message_make(words_step(run, step)));
    return json_pack("{so si so}", "location", location, "executionOrder", step->number, "state",
                     json_copy(values));
}

static json_t *flows_make(Log *log, const RunTrace *trace) {
    json_t *locations = json_array(), *values = json_object();
    EACH (step, trace->steps)
        json_array_append(locations, step_make(log, &step, values));
    return json_pack("[{s[{so}]}]", "threadFlows", "locations", locations);
}

static json_t *strings_make(Names names) {
    json_t *strings = json_array();
    EACH (name, names)
        json_array_append(strings, json_string(name));
    return strings;
}

static json_t *properties_make(const Log *log, const RunFinding *finding) {
    const Run *run = log->run;
    json_t *properties = json_pack("{so ss*}", "trace", strings_make(finding->trace.lines), "chart",
                                   log->is_each ? name_escape(log) : NULL);
    if (finding->requirement != NONE)
        json_object_update(properties, json_pack("{si ss*}", "requirement", finding->requirement,
                                                 "label", finding_label(run, finding)));
    return properties;
}

/* The first has a version, as the standard advises (3.27.17). GitHub reads only the second. */
static json_t *fingerprints_make(const Log *log, const char *identity) {
    const char *hash =
        string_format("%016" PRIx64, string_hash(string_format("%s\n%s", log->name, identity)));
    return json_pack("{ss ss}", "lurchFinding/v1", hash, "primaryLocationLineHash", hash);
}

static int rule_index(Names *rules, const char *rule) {
    names_add(rules, rule);
    int index = 0;
    while (!string_equal(rules->items[index], rule))
        index++;
    return index;
}

/* Either every result has these, or none has (3.27.23, 3.27.24). */
static void acceptance_add(json_t *result, const Log *log, const RunFinding *finding) {
    if (!log->has_baseline)
        return;
    json_object_set(result, "suppressions",
                    finding->accepted_by
                        ? json_pack("[{ss ss ss}]", "kind", "external", "status", "accepted",
                                    "justification", words_acceptance(finding))
                        : json_array());
    json_object_set(result, "baselineState",
                    json_string(finding->accepted_by ? "unchanged" : "new"));
}

/* Some code hosts pay no heed to suppressions. So a finding of the baseline is only a note, and one
 * that an `ignore` accepts is left out. */
static json_t *result_make(Log *log, const RunFinding *finding, const char *identity) {
    const Run *run = log->run;
    const char *level = finding->accepted_by          ? "note"
                        : finding_fails(run, finding) ? "error"
                                                      : "warning";
    Text text = {0};
    text_print(&text, "%s", words_finding(run, finding));
    EACH (remark, finding->trace.remarks)
        text_print(&text, "\n%s", remark);
    json_t *result =
        json_pack("{ss si ss so s[o] so so* so}", "ruleId", finding->rule, "ruleIndex",
                  rule_index(&log->rules, finding->rule), "level", level, "message",
                  message_make(text_string(&text)), "locations", location_make(log, finding->at),
                  "partialFingerprints", fingerprints_make(log, identity), "codeFlows",
                  finding->trace.steps.count ? flows_make(log, &finding->trace) : NULL,
                  "properties", properties_make(log, finding));
    acceptance_add(result, log, finding);
    return result;
}

/* These go in the run's property bag (3.8). The standard also has results of the kinds `pass` and
 * `open` (3.27.9), but GitHub's code scanning ignores the kind, and makes an alert of each. */
static json_t *requirements_make(Log *log) {
    json_t *entries = json_array();
    EACH (requirement, log->run->requirements) {
        const RunTrace *witness = &requirement.witness;
        json_array_append(entries,
                          json_pack("{ss? ss ss ss? so so*}", "label", requirement.label, "text",
                                    requirement.text, "status", STATUS_NAMES[requirement.status],
                                    "reason", requirement.reason, "location",
                                    location_make(log, requirement.at), "trace",
                                    witness->steps.count ? strings_make(witness->lines) : NULL));
    }
    return entries;
}

static json_t *rule_make(const char *rule) {
    const char *meaning = words_rule(rule);
    const char *help = string_format(
        "%s Where the result has a code flow, that is a run of the chart which shows it.", meaning);
    return json_pack("{ss so so so}", "id", rule, "shortDescription", message_make(meaning),
                     "fullDescription", message_make(meaning), "help", message_make(help));
}

static void notice_add(Log *log, const char *level, const char *text) {
    text = log->is_each ? string_format("%s: %s", name_escape(log), text) : text;
    json_array_append(log->notices,
                      json_pack("{ss so}", "level", level, "message", message_make(text)));
}

static void remarks_add(Log *log, const char *title, Remarks remarks) {
    EACH (remark, remarks)
        notice_add(log, "warning", string_format("%s: %s", title, words_remark(remark)));
}

static void notices_add(Log *log) {
    const Run *run = log->run;
    notice_add(log, "note", words_verdict(run));
    if (run->interrupted)
        notice_add(log, "error", "the search was interrupted");
    if (words_unmet(run))
        notice_add(log, "error", words_unmet(run));
    EACH (requirement, run->requirements)
        if (requirement.status == STATUS_OPEN)
            notice_add(log, "warning",
                       string_format("%s is %s", words_requirement(&requirement),
                                     words_status(run, &requirement)));
    remarks_add(log, "guessed", run->model.guessed);
    remarks_add(log, "skipped", run->model.skipped);
    remarks_add(log, "cut", run->cut);
    EACH (assumption, run->model.assumptions)
        notice_add(log, "note", string_format("assumed: %s", assumption));
}

/* Returns whether the search did what was asked of it. */
static bool run_add(Log *log, const Run *run) {
    log->run = run;
    log->repository = repository_find(run->model.at.source);
    log->name = repository_run_name(&log->repository, run);
    RunFindings findings = findings_and_accepted(run);
    Names identities = identities_of(run);
    EACH (finding, findings)
        if (!finding.accepted_by || finding.in_baseline)
            json_array_append(log->results,
                              result_make(log, &finding, identities.items[finding_at]));
    notices_add(log);
    json_array_append(log->charts,
                      json_pack("{ss* ss sb so*}", "name", log->is_each ? name_escape(log) : NULL,
                                "verdict", run->verdict, "exact", run->exact, "requirements",
                                run->lists_requirements ? requirements_make(log) : NULL));
    return !run->interrupted && !run_is_unmet(run);
}

static void unchecked_add(Log *log, const Unchecked *entry) {
    log->repository = repository_find(entry->at.source);
    log->name = repository_chart_name(&log->repository, entry->chart);
    notice_add(log, entry->accepted ? "warning" : "error",
               string_format("not checked: %s", words_remark((Remark){entry->at, entry->message})));
}

/* All before the last slash is the category of the run (3.17.3). A code host keeps the alerts of
 * each category apart. That of a batch is the working directory, which outlasts any list of charts.
 */
static json_t *automation_make(Log *log) {
    if (log->is_each) {
        log->repository = repository_find(NULL);
        log->name = repository_path(&log->repository, ".");
        bool at_root = *log->name == '/';
        log->name = at_root ? "each" : string_format("each/%s", log->name);
    }
    REQUIRE(log->name);
    return json_pack("{ss}", "id", string_format("lurch/%s/", name_escape(log)));
}

/* A batch is one run of the log, since code hosts take only a few runs in one file. */
Text sarif_write(const Batch *batch) {
    Log log = {json_array(), json_array(), json_array(), .is_each = batch->is_each};
    bool succeeded = true;
    EACH (run, batch->runs)
        log.has_baseline |= run->has_baseline;
    EACH (run, batch->runs)
        succeeded &= run_add(&log, run);
    EACH (entry, batch->unchecked) {
        unchecked_add(&log, &entry);
        succeeded &= entry.accepted;
    }
    json_t *rules = json_array();
    EACH (rule, log.rules)
        json_array_append(rules, rule_make(rule));
    json_t *tool = json_pack("{s{ss ss so}}", "driver", "name", "lurch", "version",
                             log.run ? log.run->version : LURCH_VERSION, "rules", rules);
    json_t *invocation = json_pack("{sb so}", "executionSuccessful", succeeded,
                                   "toolExecutionNotifications", log.notices);
    json_t *properties =
        log.is_each ? json_pack("{so}", "charts", log.charts) : json_array_get(log.charts, 0);
    json_t *whole =
        json_pack("{ss ss s[{so so s[o] so sO}]}", "$schema", SCHEMA, "version", "2.1.0", "runs",
                  "tool", tool, "automationDetails", automation_make(&log), "invocations",
                  invocation, "results", log.results, "properties", properties);
    REQUIRE(whole);
    Text out = {0};
    text_print(&out, "%s\n", json_dumps(whole, JSON_INDENT(1)));
    return out;
}
