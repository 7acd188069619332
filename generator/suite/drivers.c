/* The sources that run the tests. The one for C holds them as tables, since firmware has no parser
 * for JSON. The one for Qt reads tests.json, so that new tests need no compiling. */
#include "suite/suite.h"

#include "emit/c_expr.h"
#include "emit/m4.h"

#include <limits.h>

/* A stub with one of these names would not compile, or would break the C library. */
static const char RESERVED[] =
    "abort abs assert auto bool calloc ceil char cos double enum exit extern fabs fflush float "
    "floor fprintf free goto inline int log long main malloc memcmp memcpy memset pow printf "
    "putchar puts rand register restrict short signed sin sizeof snprintf sprintf sqrt static "
    "strcmp strcpy strlen struct typedef union unsigned volatile vsnprintf";

static void file_add(SuiteFiles *files, const char *name, const Text *input, const char *template,
                     const char *templates) {
    Names parts = {0};
    PUSH(parts, template);
    PUSH(*files, (SuiteFile){name, m4_run(input, templates, parts, c_byte_spell)});
}

void qt_driver_add(SuiteFiles *files, const char *chart, const char *tests, const char *templates) {
    Text input = {0};
    m4_define(&input, "chart", m4_encode(chart));
    m4_define(&input, "tests", m4_encode(tests));
    file_add(files, "driver.cpp", &input, "tests_qt", templates);
}

/* ---- The tables. */

static const char *value_code(const json_t *value) {
    Text code = {0};
    if (json_is_string(value))
        m4_call(&code, "put_text", "t", json_string_value(value));
    else if (json_is_number(value) || json_is_boolean(value))
        m4_call(&code, "put_number", "c",
                string_format("%.17g", json_is_true(value) ? 1 : json_number_value(value)));
    else
        m4_call(&code, "put_unknown", "");
    return text_string(&code);
}

static void fields_add(Text *rows, json_t *value, const char *path) {
    const char *key;
    json_t *member;
    if (value && !json_is_object(value))
        m4_call(rows, "put_field", "tc", path, value_code(value));
    json_object_foreach (value, key, member)
        fields_add(rows, member, *path ? string_format("%s.%s", path, key) : key);
}

static const json_t *function_find(const json_t *suite, const char *name) {
    EACH_JSON (function, json_object_get(suite, "functions"))
        if (string_equal(text_at(function, "name"), name) && !string_among(name, RESERVED))
            return function;
    return NULL;
}

static void call_add(Text *rows, const json_t *suite, const json_t *call) {
    const json_t *function = function_find(suite, text_at(call, "name"));
    if (!function)
        return;
    m4_call(rows, "put_call", "btc", json_is_true(json_object_get(function, "query")),
            text_at(call, "name"), value_code(json_object_get(call, "result")));
    EACH_JSON (argument, json_object_get(call, "arguments"))
        m4_call(rows, "put_argument", "c", value_code(argument));
    EACH_JSON (event, json_object_get(call, "posts"))
        m4_call(rows, "put_post", "t", json_string_value(event));
}

static void outputs_add(Text *rows, const json_t *suite, const json_t *step) {
    const json_t *sends = json_object_get(step, "sends"), *calls = json_object_get(step, "calls");
    for (size_t sent = 0, called = 0;
         sent + called < json_array_size(sends) + json_array_size(calls);) {
        const json_t *send = json_array_get(sends, sent);
        if (send && (size_t)json_integer_value(json_object_get(send, "order")) == sent + called) {
            m4_call(rows, "put_send", "c", c_string(text_at(send, "event")));
            sent++;
        } else {
            call_add(rows, suite, json_array_get(calls, called++));
        }
    }
}

static void step_add(Text *rows, const json_t *suite, const json_t *step) {
    const char *kind = text_at(step, "kind"), *chart = text_at(step, "chart");
    if (string_equal(kind, "start"))
        m4_call(rows, "put_start", "");
    else if (string_equal(kind, "event"))
        m4_call(rows, "put_event", "tc", text_at(step, "event"), c_string(chart));
    else
        m4_call(rows, "put_wait", "l", (int64_t)json_number_value(json_object_get(step, "time")));
    fields_add(rows, json_object_get(step, "data"), "");
    EACH_JSON (guess, json_object_get(step, "guesses"))
        m4_call(rows, "put_guess", "tb", text_at(guess, "condition"),
                json_is_true(json_object_get(guess, "answer")));
    EACH_JSON (value, json_object_get(step, "any"))
        m4_call(rows, "put_any", "c", value_code(value));
    EACH_JSON (line, json_object_get(step, "fired"))
        m4_call(rows, "put_fired", "d", (int)json_integer_value(line));
    outputs_add(rows, suite, step);
    EACH_JSON (state, json_object_get(step, "states"))
        m4_call(rows, "put_active", "t", json_string_value(state));
}

/* NULL if a driver can run the test. */
static const char *obstacle_of(const json_t *test) {
    EACH_JSON (caveat, json_object_get(test, "caveats"))
        if (string_among(json_string_value(caveat), "choice race"))
            return json_string_value(caveat);
    return NULL;
}

static Text tables_make(const json_t *suite) {
    Text input = {0}, rows = {0}, states = {0}, queries = {0};
    EACH_JSON (function, json_object_get(suite, "functions"))
        if (json_is_true(json_object_get(function, "query")))
            m4_call(&queries, "put_name", "t", text_at(function, "name"));
    EACH_JSON (state, json_object_get(suite, "states"))
        m4_call(&states, "put_name", "t", json_string_value(state));
    EACH_JSON (test, json_object_get(suite, "tests")) {
        m4_call(&rows, "put_test", "tc", text_at(test, "name"), c_string(obstacle_of(test)));
        EACH_JSON (step, obstacle_of(test) ? NULL : json_object_get(test, "steps"))
            step_add(&rows, suite, step);
    }
    m4_define_calls(&input, "states", &states);
    m4_define_calls(&input, "queries", &queries);
    m4_define_calls(&input, "rows", &rows);
    return input;
}

/* ---- The stubs. A type is the widest that the tests' values need. A caller can read any
 * narrower integer from a result, and so that is always wide. */

typedef enum { TYPE_NONE, TYPE_INT, TYPE_LONG, TYPE_DOUBLE, TYPE_TEXT } CType;
static const char *const TYPE_NAMES[] = {"int ", "int ", "long long ", "double ", "const char *"};

static void type_widen(CType *type, const json_t *value) {
    CType own = json_is_string(value) ? TYPE_TEXT
                : json_is_real(value) ? TYPE_DOUBLE
                : json_integer_value(value) > INT_MAX || json_integer_value(value) < INT_MIN
                    ? TYPE_LONG
                : json_is_integer(value) || json_is_boolean(value) ? TYPE_INT
                                                                   : TYPE_NONE;
    *type = own > *type ? own : *type;
}

/* The types of the arguments, and then that of the result. */
static CType *types_find(const json_t *suite, const char *name, int count) {
    CType *types = NEW_ARRAY(CType, count + 1);
    EACH_JSON (test, json_object_get(suite, "tests"))
        EACH_JSON (step, json_object_get(test, "steps"))
            EACH_JSON (call, json_object_get(step, "calls")) {
                if (!string_equal(text_at(call, "name"), name))
                    continue;
                for (int at = 0; at < count; at++)
                    type_widen(&types[at], json_array_get(json_object_get(call, "arguments"), at));
                type_widen(&types[count], json_object_get(call, "result"));
            }
    return types;
}

static bool is_c_name(const char *name) {
    static const char LETTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    return !name[strspn(name, LETTERS)] && !string_among(name, RESERVED) &&
           !string_starts(name, "test_");
}

static void stub_add(Text *stubs, const json_t *suite, const json_t *function) {
    const char *name = text_at(function, "name");
    int count = (int)json_integer_value(json_object_get(function, "arguments"));
    const CType *types = types_find(suite, name, count);
    Text parameters = {0}, values = {0};
    for (int at = 0; at < count; at++) {
        m4_call(&parameters, "put_parameter", "dc", at + 1, TYPE_NAMES[types[at]]);
        m4_call(&values, "put_passed", "db", at + 1, types[at] == TYPE_TEXT);
    }
    CType result = json_object_get(function, "real") ? TYPE_DOUBLE
                   : types[count] < TYPE_LONG        ? TYPE_LONG
                                                     : types[count];
    m4_call(stubs, "put_stub", "tcdcc", name, TYPE_NAMES[result], count, text_string(&parameters),
            text_string(&values));
}

void c_driver_add(SuiteFiles *files, const json_t *suite, const char *templates) {
    Text tables = tables_make(suite), input = {0}, stubs = {0};
    EACH_JSON (function, json_object_get(suite, "functions"))
        if (is_c_name(text_at(function, "name")))
            stub_add(&stubs, suite, function);
    m4_define_calls(&input, "stubs", &stubs);
    file_add(files, "driver.h", &(Text){0}, "tests_c_header", templates);
    file_add(files, "driver.c", &tables, "tests_c_driver", templates);
    file_add(files, "stubs.c", &input, "tests_c_stubs", templates);
}
