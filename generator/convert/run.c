/* Reads a JSON report into a Run. The report may have been edited, or written by another release,
 * so the fields that the writers rely on are checked, and the others have defaults. */
#include "convert/run.h"

#include "base/map.h"
#include "read/settings.h"
#include "read/source.h"

#include <jansson.h>
#include <limits.h>

enum { FORMAT = 1, DEEPEST_STATE = 2000 };

const char *const STATUS_NAMES[STATUS_COUNT] = {"broken", "open", "vacuous", "proved"};

typedef struct {
    Run *run;
    Location at;
    Map state_numbers; /* from a state's full name */
} Parser;

#define EACH_ITEM(item, array)                                                                     \
    for (size_t item##_at = 0, item##_done = 0; !item##_done; item##_done = 1)                     \
        for (json_t * (item); ((item) = json_array_get(array, item##_at)); item##_at++)

static void *json_allocate(size_t size) {
    return arena_alloc(&command_arena, size);
}

static void json_release(void *memory) {
    (void)memory;
}

void json_use_arena(void) {
    json_set_alloc_funcs(json_allocate, json_release);
}

static _Noreturn void fail_field(const Parser *parser, const char *key, const char *wanted) {
    fail_at(parser->at, "this is not a report of lurch: '%s' should be %s", key, wanted);
}

static json_t *part_get(const Parser *parser, json_t *object, const char *key, json_type type) {
    json_t *part = json_object_get(object, key);
    if (!part || json_typeof(part) != type)
        fail_field(parser, key,
                   type == JSON_OBJECT  ? "an object"
                   : type == JSON_ARRAY ? "a list"
                                        : "a string");
    return part;
}

static const char *string_get(const Parser *parser, json_t *object, const char *key) {
    return json_string_value(part_get(parser, object, key, JSON_STRING));
}

static const char *string_or(json_t *object, const char *key, const char *otherwise) {
    const char *string = json_string_value(json_object_get(object, key));
    return string && *string ? string : otherwise;
}

static bool field_is_given(json_t *object, const char *key) {
    json_t *field = json_object_get(object, key);
    return field && !json_is_null(field);
}

/* As part_get, but NULL where the field is missing or null. */
static json_t *part_find(const Parser *parser, json_t *object, const char *key, json_type type) {
    return field_is_given(object, key) ? part_get(parser, object, key, type) : NULL;
}

static double number_get(json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static bool flag_get(json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static Names names_get(const Parser *parser, json_t *object, const char *key) {
    Names names = {0};
    json_t *list = part_find(parser, object, key, JSON_ARRAY);
    EACH_ITEM (item, list) {
        if (!json_is_string(item))
            fail_field(parser, key, "a list of strings");
        PUSH(names, json_string_value(item));
    }
    return names;
}

/* A place in a list of `count` items. `wanted` describes it, for the message. */
static int index_get(const Parser *parser, json_t *object, const char *key, int count,
                     const char *wanted) {
    double index = number_get(object, key);
    if (!json_is_number(json_object_get(object, key)) || index < 0 || index >= count ||
        index != (int)index)
        fail_field(parser, key, wanted);
    return (int)index;
}

static Location place_get(json_t *object) {
    const char *file = string_or(object, "file", NULL);
    double line = number_get(object, "line");
    Source *source = file ? NEW(Source) : NULL;
    if (source)
        source->path = file;
    return (Location){source, line > 0 && line < INT_MAX ? (int)line : 0, 0};
}

static Remarks remarks_get(const Parser *parser, json_t *object, const char *key) {
    Remarks remarks = {0};
    EACH_ITEM (item, json_object_get(object, key))
        PUSH(remarks, (Remark){place_get(item), string_get(parser, item, "text")});
    return remarks;
}

const char *state_name_qualified(const char *chart, const char *id) {
    return chart ? string_format("%s.%s", chart, id) : id;
}

static int state_find(const Parser *parser, const char *chart, const char *id) {
    const int *number = map_get(&parser->state_numbers, state_name_qualified(chart, id));
    if (!number)
        fail_at(parser->at, "the report is damaged: its coverage lacks the state '%s'", id);
    return *number;
}

static Numbers states_get(const Parser *parser, json_t *object, const char *key,
                          const char *chart) {
    Names names = names_get(parser, object, key);
    Numbers states = {0};
    EACH (name, names)
        PUSH(states, state_find(parser, chart, name));
    return states;
}

static ModelState state_get(const Parser *parser, json_t *item) {
    const char *chart = string_or(item, "chart", NULL), *parent = string_or(item, "parent", NULL);
    const char *kind = string_or(item, "kind", "atomic");
    return (ModelState){.id = string_get(parser, item, "id"),
                        .chart = chart,
                        .at = place_get(item),
                        .parent = parent ? state_find(parser, chart, parent) : NONE,
                        .atomic = true,
                        .final = string_equal(kind, "final"),
                        .parallel = string_equal(kind, "parallel"),
                        .initial = flag_get(item, "initial")};
}

static void states_parse(Parser *parser, json_t *states) {
    Model *model = &parser->run->model;
    int *numbers = NEW_ARRAY(int, json_array_size(states));
    int *depths = NEW_ARRAY(int, json_array_size(states));
    parser->run->entered = NEW_ARRAY(bool, json_array_size(states));
    EACH_ITEM (item, states) {
        ModelState state = state_get(parser, item);
        if (state.parent != NONE) {
            model->states.items[state.parent].atomic = false;
            depths[item_at] = depths[state.parent] + 1;
        }
        if (depths[item_at] > DEEPEST_STATE)
            fail_at(parser->at, "the states are nested more than %d deep", DEEPEST_STATE);
        numbers[item_at] = (int)item_at;
        map_put(&parser->state_numbers, state_name_qualified(state.chart, state.id),
                &numbers[item_at]);
        parser->run->entered[item_at] = flag_get(item, "entered");
        PUSH(model->states, state);
    }
}

static void transitions_parse(const Parser *parser, json_t *transitions) {
    parser->run->fired = NEW_ARRAY(bool, json_array_size(transitions));
    EACH_ITEM (item, transitions) {
        const char *chart = string_or(item, "chart", NULL),
                   *source = string_get(parser, item, "source");
        ModelTransition transition = {.at = place_get(item),
                                      .source = state_find(parser, chart, source),
                                      .targets = states_get(parser, item, "targets", chart),
                                      .target = names_join(names_get(parser, item, "targets"), " "),
                                      .event = string_or(item, "event", ""),
                                      .condition = string_or(item, "condition", "")};
        parser->run->fired[item_at] = flag_get(item, "fired");
        PUSH(parser->run->model.transitions, transition);
    }
}

static RunStep step_get(const Parser *parser, json_t *item, int number, json_t *changed) {
    RunStep step = {.number = number,
                    .label = string_get(parser, item, "label"),
                    .milliseconds = number_get(item, "time"),
                    .starts_lap = flag_get(item, "lap"),
                    .active = states_get(parser, item, "active", NULL),
                    .effects = names_get(parser, item, "effects"),
                    .notes = names_get(parser, item, "choices")};
    Names notes = names_get(parser, item, "notes");
    EACH (note, notes)
        PUSH(step.notes, note);
    EACH_ITEM (fired, json_object_get(item, "fired"))
        PUSH(step.fired, index_get(parser, fired, "index", parser->run->model.transitions.count,
                                   "the number of a transition"));
    const char *name;
    json_t *value;
    json_object_foreach (changed, name, value)
        PUSH(step.changed, (RunValue){name, string_get(parser, changed, name)});
    return step;
}

/* The changes of the steps that are dropped are merged into the first step that is kept. */
static void steps_parse(const Parser *parser, json_t *item, RunTrace *trace) {
    json_t *start = json_object_get(item, "start"), *steps = json_object_get(item, "steps");
    json_t *changed = json_object();
    int last = (int)json_array_size(steps);
    bool lap_began = false;
    for (int number = 0; start && number <= last; number++) {
        json_t *step = number ? json_array_get(steps, (size_t)number - 1) : start;
        (void)json_object_update(changed, json_object_get(step, "changed"));
        if (flag_get(step, "lap")) {
            lap_began = true;
            trace->lap_start = number;
        }
        if (last - number >= RUN_MOST_STEPS)
            continue;
        RunStep kept = step_get(parser, step, number, changed);
        kept.starts_lap = lap_began;
        PUSH(trace->steps, kept);
        changed = json_object();
        lap_began = false;
    }
}

static void list_remark(RunTrace *trace, const char *opening, Names names) {
    if (names.count)
        PUSH(trace->remarks, string_format("%s: %s", opening, names_join(names, ", ")));
}

/* `item` is a finding or a requirement. */
static RunTrace trace_get(const Parser *parser, json_t *item) {
    RunTrace trace = {.lines = names_get(parser, item, "trace")};
    const char *reason = string_or(item, "downgraded", NULL), *hint = string_or(item, "hint", NULL);
    list_remark(&trace, "so never entered", names_get(parser, item, "follows"));
    list_remark(&trace, "this assumes", names_get(parser, item, "assumed"));
    if (reason)
        PUSH(trace.remarks, string_format("only a warning, as %s", reason));
    if (hint)
        PUSH(trace.remarks, hint);
    steps_parse(parser, item, &trace);
    return trace;
}

static RunStatus status_get(const Parser *parser, json_t *item) {
    const char *name = string_get(parser, item, "status");
    for (RunStatus status = 0; status < STATUS_COUNT; status++)
        if (string_equal(name, STATUS_NAMES[status]))
            return status;
    fail_field(parser, "status", "proved, broken, open or vacuous");
}

static const RunSlice *slice_get(const Parser *parser, json_t *requirement) {
    json_t *item = part_find(parser, requirement, "slice", JSON_OBJECT);
    if (!item)
        return NULL;
    RunSlice *slice = NEW(RunSlice);
    *slice = (RunSlice){.regions = names_get(parser, item, "regions"),
                        .data = names_get(parser, item, "data"),
                        .timers = names_get(parser, item, "timers"),
                        .tick = number_get(item, "tick"),
                        .states = number_get(item, "states"),
                        .complete = flag_get(item, "complete")};
    return slice;
}

static void requirements_parse(const Parser *parser, json_t *requirements) {
    parser->run->lists_requirements = requirements != NULL;
    EACH_ITEM (item, requirements) {
        RunRequirement requirement = {
            .label = json_string_value(part_find(parser, item, "label", JSON_STRING)),
            .text = string_get(parser, item, "text"),
            .at = place_get(item),
            .status = status_get(parser, item),
            .reason = json_string_value(part_find(parser, item, "reason", JSON_STRING)),
            .witness = trace_get(parser, item),
            .slice = slice_get(parser, item)};
        PUSH(parser->run->requirements, requirement);
    }
}

static RunFinding finding_get(const Parser *parser, json_t *item) {
    RunFinding finding = {.rule = string_get(parser, item, "rule"),
                          .message = string_get(parser, item, "message"),
                          .at = place_get(item),
                          .states = states_get(parser, item, "states", NULL),
                          .requirement = NONE,
                          .trace = trace_get(parser, item)};
    if (field_is_given(item, "requirement"))
        finding.requirement =
            index_get(parser, item, "requirement", parser->run->requirements.count,
                      "the number of a requirement");
    return finding;
}

static void finding_parse(const Parser *parser, json_t *item) {
    Run *run = parser->run;
    RunFinding finding = finding_get(parser, item);
    finding.error = !string_equal(string_get(parser, item, "level"), "warning");
    if (finding.requirement != NONE)
        PUSH(run->requirements.items[finding.requirement].findings, run->findings.count);
    PUSH(run->findings, finding);
}

static void accepted_parse(const Parser *parser, json_t *accepted) {
    Run *run = parser->run;
    run->lists_accepted = accepted != NULL;
    EACH_ITEM (item, accepted) {
        RunFinding finding = finding_get(parser, item);
        finding.error = string_equal(string_or(item, "level", NULL), "error");
        finding.accepted_by = string_or(json_object_get(item, "by"), "text", "a setting");
        finding.in_baseline = string_equal(finding.accepted_by, "baseline");
        if (finding.error && finding.requirement != NONE)
            run->requirements.items[finding.requirement].reason = "the baseline accepts that";
        PUSH(run->accepted, finding);
    }
}

static void search_parse(const Parser *parser, json_t *search) {
    Run *run = parser->run;
    run->verdict = string_get(parser, search, "verdict");
    run->required = string_or(search, "require", NULL);
    run->exact = flag_get(search, "exact");
    run->strict = flag_get(search, "strict");
    run->has_baseline = field_is_given(search, "baseline");
    run->interrupted = flag_get(search, "interrupted");
    run->summary = names_get(parser, search, "summary");
    run->cut = remarks_get(parser, search, "cut");
    run->states = number_get(search, "states");
    run->paths = number_get(search, "paths");
    run->steps = number_get(search, "steps");
    run->seconds = number_get(search, "seconds");
    /* A seed has 64 bits, but is read as a double. One that may have been rounded is not shown. */
    double seed = number_get(search, "seed");
    run->seed = seed < 0x1p53 ? string_format("%.0f", seed) : NULL;
    EACH_ITEM (point, json_object_get(search, "curve"))
        PUSH(run->curve, (RunPoint){number_get(point, "steps"), number_get(point, "states")});
}

static void model_parse(const Parser *parser, json_t *item) {
    Model *model = &parser->run->model;
    model->at = place_get(item);
    model->name = string_or(item, "name", "chart");
    model->semantics = string_or(item, "semantics", "scxml");
    model->inputs = names_get(parser, item, "inputs");
    model->guessed = remarks_get(parser, item, "guessed");
    model->skipped = remarks_get(parser, item, "skipped");
    model->assumptions = names_get(parser, item, "assumptions");
    model->arguments = names_get(parser, item, "arguments");
    parser->run->lists_arguments = field_is_given(item, "arguments");
}

static Parser parser_make(const char *name) {
    Source *source = NEW(Source);
    source->path = name;
    return (Parser){.run = NEW(Run), .at = {.source = source}};
}

json_t *report_load(const char *name, Text json) {
    Parser parser = parser_make(name);
    json_error_t error;
    json_use_arena();
    const char *text = text_string(&json);
    size_t mark = string_starts(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    json_t *root = json_loadb(text + mark, json.length - mark, JSON_DECODE_INT_AS_REAL, &error);
    if (!root)
        fail_at((Location){parser.at.source, error.line > 0 ? error.line : 0, error.column},
                "this is not a JSON report, which 'lurch check --json FILE' writes: %s",
                error.text);
    double format = number_get(root, "format");
    if (format > FORMAT)
        fail_at(parser.at, "the report has format %g and needs a newer lurch; this one reads %d",
                format, FORMAT);
    if (format != FORMAT)
        fail_field(&parser, "format", "1");
    return root;
}

Run *run_of_json(const char *name, json_t *root) {
    Parser parser = parser_make(name);
    json_t *findings = part_get(&parser, root, "findings", JSON_ARRAY);
    json_t *coverage = part_get(&parser, root, "coverage", JSON_OBJECT);
    parser.run->version = string_or(root, "version", LURCH_VERSION);
    parser.run->replay = json_object_get(root, "replay") != NULL;
    model_parse(&parser, part_get(&parser, root, "model", JSON_OBJECT));
    search_parse(&parser, part_get(&parser, root, "search", JSON_OBJECT));
    states_parse(&parser, part_get(&parser, coverage, "states", JSON_ARRAY));
    transitions_parse(&parser, part_get(&parser, coverage, "transitions", JSON_ARRAY));
    requirements_parse(&parser, part_find(&parser, root, "requirements", JSON_ARRAY));
    EACH_ITEM (item, findings)
        finding_parse(&parser, item);
    accepted_parse(&parser, part_find(&parser, root, "accepted", JSON_ARRAY));
    return parser.run;
}

Run *run_parse(const char *name, Text json) {
    return run_of_json(name, report_load(name, json));
}

int run_status(const Run *run) {
    if (run->interrupted)
        return STATUS_INTERRUPTED;
    EACH (finding, run->findings)
        if (finding_fails(run, &finding))
            return STATUS_FOUND;
    return run_is_unmet(run) ? STATUS_UNMET : 0;
}

bool run_is_unmet(const Run *run) {
    if (string_equal(run->required, "exact"))
        return !run->exact;
    return run->required && !string_equal(run->verdict, "complete") &&
           !string_equal(run->verdict, run->required);
}

int errors_count(const Run *run) {
    int errors = 0;
    EACH (finding, run->findings)
        errors += finding.error;
    return errors;
}

RunFindings findings_and_accepted(const Run *run) {
    RunFindings all = {0};
    EACH (finding, run->findings)
        PUSH(all, finding);
    EACH (finding, run->accepted)
        PUSH(all, finding);
    return all;
}

bool finding_fails(const Run *run, const RunFinding *finding) {
    return !finding->accepted_by && (finding->error || run->strict);
}

const char *finding_label(const Run *run, const RunFinding *finding) {
    return finding->requirement == NONE ? NULL
                                        : run->requirements.items[finding->requirement].label;
}

int requirements_count(const Run *run, RunStatus status) {
    int count = 0;
    EACH (requirement, run->requirements)
        count += requirement.status == status;
    return count;
}

bool location_is_file(Location at) {
    bool takes_value;
    return at.source && !(string_starts(at.source->path, "--") &&
                          settings_has_keyword(at.source->path + 2, &takes_value));
}
