#include "suite/suite.h"

#include "base/map.h"

enum { DEEPEST_LINE = 4 };

json_t *json_text(const char *text) {
    json_t *json = json_string(text);
    if (json || !text)
        return json ? json : json_null();
    Text plain = {0};
    for (; *text; text++)
        text_append(&plain, *text & 0x80 ? "?" : text, 1);
    return json_string(text_string(&plain));
}

const char *suite_state_name(const Model *model, int state) {
    const ModelState *about = &model->states.items[state];
    return about->chart ? string_format("%s.%s", about->chart, about->id) : about->id;
}

/* A function is a query if some call of it is only for its value. */
static json_t *functions_list(const Model *model) {
    json_t *list = json_array();
    Map by_name = {0};
    EACH (telling, model->tellings) {
        const Observation *call = telling.observation;
        if (!call || !call->for_host)
            continue;
        json_t *function = map_get(&by_name, call->name);
        if (!function) {
            function = json_pack("{so si sb}", "name", json_text(call->name), "arguments",
                                 call->arguments, "query", false);
            json_array_append_new(list, function);
            map_put(&by_name, call->name, function);
        }
        json_t *arguments = json_object_get(function, "arguments");
        if (call->arguments < json_integer_value(arguments))
            json_integer_set(arguments, call->arguments);
        if (call->real_result)
            json_object_set_new(function, "real", json_true());
        if (call->kind == OBSERVED_QUERY)
            json_object_set_new(function, "query", json_true());
    }
    return list;
}

static json_t *test_make(const Model *model, const json_t *run, const char *name,
                         SuiteFiles *files) {
    SuiteFile trace = {.name = string_format("%s.trace", name)};
    text_add(&trace.content, "");
    EACH_JSON (line, json_object_get(run, "trace"))
        text_print(&trace.content, "%s\n", json_string_value(line));
    PUSH(*files, trace);
    return json_pack("{ss ss sO so}", "name", name, "trace", trace.name, "caveats",
                     json_object_get(run, "caveats"), "steps",
                     suite_steps(model, json_object_get(run, "moves")));
}

json_t *suite_make(const Model *model, const json_t *runs, SuiteFiles *files) {
    json_t *tests = json_array(), *states = json_array(), *charts = json_array();
    Names chart_names = {0};
    EACH (state, model->states) {
        if (state.atomic)
            json_array_append_new(states, json_text(suite_state_name(model, state_at)));
        if (state.chart && names_add(&chart_names, state.chart))
            json_array_append_new(charts, json_text(state.chart));
    }
    json_t *suite =
        json_pack("{ss si so ss so so so so}", "writer", "lurch tests", "format", 1, "name",
                  json_text(model->name), "semantics", model->semantics, "files", json_array(),
                  "charts", charts, "states", states, "functions", functions_list(model));
    json_object_set_new(suite, "doubtful", json_boolean(model->doubtful));
    suite_add_coverage(suite, model, json_object_get(runs, "missed"));
    EACH_JSON (run, json_object_get(runs, "tests"))
        json_array_append_new(tests,
                              test_make(model, run, string_format("run-%02zu", run_at + 1), files));
    json_object_set_new(suite, "tests", tests);
    return suite;
}

/* ---- As text. */

static int text_take(const char *bytes, size_t length, void *text) {
    text_append(text, bytes, length);
    return 0;
}

static bool is_nested(json_t *json) {
    return json_is_object(json_array_get(json, 0)) || json_object_get(json, "steps") ||
           json_object_get(json, "tests");
}

static void json_print(Text *text, json_t *json, int depth) {
    if (depth == DEEPEST_LINE || !is_nested(json)) {
        json_dump_callback(json, text_take, text, JSON_ENCODE_ANY);
        return;
    }
    const char *separator = json_is_array(json) ? "[" : "{", *key;
    json_t *member;
    EACH_JSON (item, json) {
        text_print(text, "%s\n%*s", separator, depth + 1, "");
        json_print(text, item, depth + 1);
        separator = ",";
    }
    json_object_foreach (json, key, member) {
        text_print(text, "%s\n%*s\"%s\": ", separator, depth + 1, "", key);
        json_print(text, member, depth + 1);
        separator = ",";
    }
    text_print(text, "\n%*s%s", depth, "", json_is_array(json) ? "]" : "}");
}

Text suite_text(const json_t *suite) {
    Text text = {0};
    json_print(&text, (json_t *)suite, 0);
    text_add(&text, "\n");
    return text;
}
