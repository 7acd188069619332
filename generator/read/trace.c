/* Parses a trace, one line for each event, wait or choice. A payload is JSON, which Jansson reads.
 * Traces from reports may also hold `undefined`, `NaN` and `Infinity`, and such a payload goes
 * through the script parser instead. */
#include "read/trace.h"

#include "base/limits.h"
#include "read/duration.h"
#include "read/line.h"
#include "read/source.h"

#include <jansson.h>
#include <string.h>

static Constant json_constant(const json_t *json) {
    if (json_is_string(json))
        return constant_string(string_copy(json_string_value(json)));
    if (json_is_number(json))
        return constant_number(json_number_value(json));
    if (json_is_boolean(json))
        return constant_boolean(json_is_true(json));
    return (Constant){.kind = CONSTANT_NULL};
}

/* NULL if it is nested too deeply. */
static Node *json_node(json_t *json, const char *text, Location at, int depth) {
    if (!json_is_array(json) && !json_is_object(json))
        return node_constant(json_constant(json), at);
    if (depth > LIMIT_PAYLOAD_NESTING)
        return NULL;
    Node *node = NEW(Node);
    *node = (Node){json_is_array(json) ? NODE_ARRAY : NODE_OBJECT, at, .text = text};
    for (size_t i = 0; i < json_array_size(json); i++)
        PUSH(node->items, json_node(json_array_get(json, i), text, at, depth + 1));
    for (void *entry = json_object_iter(json); entry; entry = json_object_iter_next(json, entry)) {
        PUSH(node->names, string_copy(json_object_iter_key(entry)));
        PUSH(node->items, json_node(json_object_iter_value(entry), text, at, depth + 1));
    }
    EACH (item, node->items)
        if (!item)
            return NULL;
    return node;
}

/* Folds names such as `NaN`, and their negations, into constants. Returns whether the tree is then
 * only constants, arrays and objects. */
static bool literal_fold(Node *node, int depth) {
    Constant constant;
    if (node->kind == NODE_NAME && string_equal(node->name, "undefined"))
        *node = *node_constant((Constant){.kind = CONSTANT_UNDEFINED}, node->at);
    else if (node->kind == NODE_NAME && constant_named(node->name, &constant))
        *node = *node_constant(constant, node->at);
    else if (node->kind == NODE_UNARY && node->op == OPERATOR_NEGATE &&
             literal_fold(node->a, depth) && node->a->kind == NODE_CONSTANT)
        *node = *node_constant(constant_unary(node->op, node->a->constant), node->at);
    if (node->kind != NODE_ARRAY && node->kind != NODE_OBJECT)
        return node->kind == NODE_CONSTANT;
    EACH (item, node->items)
        if (!literal_fold(item, depth + 1))
            return false;
    return depth <= LIMIT_PAYLOAD_NESTING;
}

/* Parses a payload with values that JSON lacks. NULL if it has none, or is not plain data. */
static Node *payload_parse_beyond_json(const Line *line) {
    const char *text = line->next;
    if (!strstr(text, "undefined") && !strstr(text, "NaN") && !strstr(text, "Infinity"))
        return NULL;
    Node *node = script_parse_expression(text, line->at, LANGUAGE_ECMASCRIPT, &(Remarks){0});
    return literal_fold(node, 1) ? node : NULL;
}

static void length_check(Node *node, void *context) {
    (void)context;
    if (node->kind == NODE_ARRAY && node->items.count > LIMIT_ARRAY_LENGTH)
        fail_at(node->at, "the array has more elements than the limit of %d", LIMIT_ARRAY_LENGTH);
}

static Node *payload_parse(const Line *line) {
    json_error_t error;
    json_t *json = json_loads(line->next, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &error);
    Node *beyond = json ? NULL : payload_parse_beyond_json(line);
    if (beyond)
        return beyond;
    if (!json && json_error_code(&error) != json_error_stack_overflow) {
        Location at = line->at;
        at.column += error.column > 0 ? error.column - 1 : 0;
        fail_at(at, "the payload is not JSON: %s", error.text);
    }
    Node *node = json ? json_node(json, line->next, line->at, 1) : NULL;
    json_decref(json);
    if (!node)
        fail_at(line->at, "the payload is nested deeper than the limit of %d",
                LIMIT_PAYLOAD_NESTING);
    node_walk(node, length_check, NULL);
    return node;
}

static void event_read(TraceLine *step, Line *line) {
    step->kind = TRACE_EVENT;
    step->name = line_word(line, "the name of an event");
    if (*line->next == '#')
        line_finish(line);
    if (*line->next)
        step->payload = payload_parse(line);
}

static void wait_read(TraceLine *step, const Line *line) {
    step->kind = TRACE_WAIT;
    double duration;
    if (!duration_parse(line->next, &duration))
        fail_at(line->at, "expected a number of milliseconds after '+', such as +500");
    if (duration > LIMIT_WHOLE_NUMBER)
        fail_at(line->at, "the wait is past the limit of %.0f ms", LIMIT_WHOLE_NUMBER);
    step->duration = duration;
}

static void choice_read(TraceLine *step, const Line *line) {
    const char *last = NULL;
    for (const char *next = strstr(line->next, " = "); next; next = strstr(next + 1, " = "))
        last = next;
    if (!last)
        fail_at(line->at, "expected NAME = VALUE");
    step->kind = TRACE_CHOICE;
    step->name = string_slice(line->next, (size_t)(last - line->next));
    step->value = line_start(last + strlen(" = "), line->at).next;
}

static void directive_read(TraceLine *step, Line *line) {
    const char *word = line_word(line, "a move");
    step->guess = string_equal(word, "@guess");
    if (step->guess || string_equal(word, "@choose")) {
        choice_read(step, line);
    } else if (string_equal(word, "@to")) {
        step->chart = line_word(line, "the name of a chart");
        event_read(step, line);
    } else {
        step->kind = string_equal(step->text, "@lap")    ? TRACE_LAP
                     : string_equal(step->text, "@race") ? TRACE_RACE
                                                         : TRACE_MOVE;
    }
}

Trace trace_read(const char *path) {
    Trace trace = {0};
    Remarks lines = source_lines(source_load(path));
    EACH (text, lines) {
        TraceLine step = {.at = text.at, .text = text.text};
        Line line = line_start(text.text, text.at);
        if (line_accept(&line, "+"))
            wait_read(&step, &line);
        else if (*line.next == '@')
            directive_read(&step, &line);
        else
            event_read(&step, &line);
        PUSH(trace, step);
    }
    return trace;
}
