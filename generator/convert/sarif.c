/* Builds the SARIF log with Jansson. Nothing is freed, since run_parse has made Jansson allocate in
 * the arena. Section numbers in the comments are those of the OASIS standard. */
#include "convert/formats.h"

#include "convert/words.h"

#include <jansson.h>
#include <libxml/parser.h>
#include <libxml/uri.h>
#include <string.h>

static const char SCHEMA[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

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

static json_t *artifact_make(const char *path) {
    bool absolute = *path == '/';
    while (string_starts(path, "./"))
        path += 1 + strspn(path + 1, "/");
    xmlChar *escaped = xmlURIEscapeStr((const xmlChar *)path, (const xmlChar *)"/");
    if (!escaped)
        fail_tool("cannot write the path '%.100s' as a URI", path);
    const char *uri = string_format("%s%s", absolute ? "file://" : "", (const char *)escaped);
    xmlFree(escaped);
    return json_pack("{ss ss*}", "uri", uri, "uriBaseId", absolute ? NULL : "%SRCROOT%");
}

/* Code hosts drop a result that is in no file. So a finding about a setting that was given as a
 * flag is placed at the top of the chart. */
static json_t *location_make(const Run *run, Location at) {
    at = location_is_file(at) ? at : run->model.at;
    if (!at.source)
        return json_object();
    return json_pack("{s{so s{si}}}", "physicalLocation", "artifactLocation",
                     artifact_make(at.source->path), "region", "startLine", at.line ? at.line : 1);
}

static Location step_place(const Run *run, const RunStep *step) {
    if (step->fired.count)
        return run->model.transitions.items[step->fired.items[0]].at;
    return step->active.count ? run->model.states.items[step->active.items[0]].at : run->model.at;
}

/* Each step lists every value, changed or not, since a viewer does not carry values over from the
 * step before (3.38.9). */
static json_t *step_make(const Run *run, const RunStep *step, json_t *values) {
    Names active = {0};
    EACH (state, step->active)
        PUSH(active, words_state(run, state));
    json_object_set(values, "(active states)", message_make(names_join(active, ", ")));
    EACH (change, step->changed)
        json_object_set(values, change.name, message_make(change.value));
    json_t *location = location_make(run, step_place(run, step));
    json_object_set(location, "message", message_make(words_step(run, step)));
    return json_pack("{so si so}", "location", location, "executionOrder", step->number, "state",
                     json_copy(values));
}

static json_t *flows_make(const Run *run, const RunTrace *trace) {
    json_t *locations = json_array(), *values = json_object();
    EACH (step, trace->steps)
        json_array_append(locations, step_make(run, &step, values));
    return json_pack("[{s[{so}]}]", "threadFlows", "locations", locations);
}

static json_t *strings_make(Names names) {
    json_t *strings = json_array();
    EACH (name, names)
        json_array_append(strings, json_string(name));
    return strings;
}

static json_t *properties_make(const Run *run, const RunFinding *finding) {
    json_t *properties = json_pack("{so}", "trace", strings_make(finding->trace.lines));
    if (finding->requirement != NONE)
        json_object_update(properties, json_pack("{si ss*}", "requirement", finding->requirement,
                                                 "label", finding_label(run, finding)));
    return properties;
}

static json_t *result_make(const Run *run, const RunFinding *finding, int rule_index) {
    Text text = {0};
    text_print(&text, "%s", words_finding(run, finding));
    EACH (remark, finding->trace.remarks)
        text_print(&text, "\n%s", remark);
    return json_pack("{ss si ss so s[o] so* so}", "ruleId", finding->rule, "ruleIndex", rule_index,
                     "level", finding_fails(run, finding) ? "error" : "warning", "message",
                     message_make(text_string(&text)), "locations", location_make(run, finding->at),
                     "codeFlows",
                     finding->trace.steps.count ? flows_make(run, &finding->trace) : NULL,
                     "properties", properties_make(run, finding));
}

/* These go in the run's property bag (3.8). The standard also has results of the kinds `pass` and
 * `open` (3.27.9), but GitHub's code scanning ignores the kind, and makes an alert of each. */
static json_t *requirements_make(const Run *run) {
    json_t *entries = json_array();
    EACH (requirement, run->requirements) {
        const RunTrace *witness = &requirement.witness;
        json_array_append(entries,
                          json_pack("{ss? ss ss ss? so so*}", "label", requirement.label, "text",
                                    requirement.text, "status", STATUS_NAMES[requirement.status],
                                    "reason", requirement.reason, "location",
                                    location_make(run, requirement.at), "trace",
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

static int rule_index(Names *rules, const char *rule) {
    names_add(rules, rule);
    int index = 0;
    while (!string_equal(rules->items[index], rule))
        index++;
    return index;
}

static void notice_add(json_t *notices, const char *level, const char *text) {
    json_array_append(notices, json_pack("{ss so}", "level", level, "message", message_make(text)));
}

static void remarks_add(json_t *notices, const char *title, Remarks remarks) {
    EACH (remark, remarks)
        notice_add(notices, "warning", string_format("%s: %s", title, words_remark(remark)));
}

static json_t *invocation_make(const Run *run) {
    json_t *notices = json_array();
    notice_add(notices, "note", words_verdict(run));
    if (run->interrupted)
        notice_add(notices, "error", "the search was interrupted");
    if (words_unmet(run))
        notice_add(notices, "error", words_unmet(run));
    EACH (requirement, run->requirements)
        if (requirement.status == STATUS_OPEN)
            notice_add(notices, "warning",
                       string_format("%s is %s", words_requirement(&requirement),
                                     words_status(run, &requirement)));
    remarks_add(notices, "guessed", run->model.guessed);
    remarks_add(notices, "skipped", run->model.skipped);
    remarks_add(notices, "cut", run->cut);
    EACH (assumption, run->model.assumptions)
        notice_add(notices, "note", string_format("assumed: %s", assumption));
    return json_pack("{sb so}", "executionSuccessful", !run->interrupted && !words_unmet(run),
                     "toolExecutionNotifications", notices);
}

Text sarif_write(const Run *run) {
    Names rule_names = {0};
    json_t *results = json_array(), *rules = json_array();
    EACH (finding, run->findings)
        json_array_append(results,
                          result_make(run, &finding, rule_index(&rule_names, finding.rule)));
    EACH (rule, rule_names)
        json_array_append(rules, rule_make(rule));
    json_t *tool = json_pack("{s{ss ss so}}", "driver", "name", "lurch", "version", run->version,
                             "rules", rules);
    json_t *log =
        json_pack("{ss ss s[{so s[o] so s{ss sb so*}}]}", "$schema", SCHEMA, "version", "2.1.0",
                  "runs", "tool", tool, "invocations", invocation_make(run), "results", results,
                  "properties", "verdict", run->verdict, "exact", run->exact, "requirements",
                  run->lists_requirements ? requirements_make(run) : NULL);
    REQUIRE(log);
    Text out = {0};
    text_print(&out, "%s\n", json_dumps(log, JSON_INDENT(1)));
    return out;
}
