/* The checker tells of each move of the model. A step of a test is one move from outside, such as
 * an event or a wait, together with the moves that drain the queues after it. */
#include "suite/suite.h"

#include "data/atom.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const Model *model;
    json_t *step;
    const json_t *notes;
    size_t next_note;
    int outputs; /* the sends and calls of the step so far */
} Reader;

static const json_t *item_at(const json_t *array, size_t place) {
    return json_array_get(array, place);
}

static json_t *number_json(double number) {
    if (!isfinite(number))
        return NULL;
    return number == floor(number) && fabs(number) <= (double)INTEGER_LIMIT
               ? json_integer((json_int_t)number)
               : json_real(number);
}

static double note_take(Reader *reader) {
    return strtod(json_string_value(item_at(item_at(reader->notes, reader->next_note++), 1)), NULL);
}

/* Null if the value is unknown, or is one that JSON cannot hold. */
static json_t *value_take(Reader *reader) {
    int tag = (int)note_take(reader);
    double number = note_take(reader);
    json_t *value = tag == TAG_NUMBER    ? number_json(number)
                    : tag == TAG_BOOLEAN ? json_boolean(number != 0)
                    : tag == NONE
                        ? NULL
                        : json_loads(reader->model->atoms.items[tag], JSON_DECODE_ANY, NULL);
    return value ? value : json_null();
}

static void list_add(json_t *object, const char *key, json_t *item) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), item);
}

static void send_read(Reader *reader, const Observation *about) {
    json_t *send = json_pack("{si so}", "order", reader->outputs++, "event", value_take(reader));
    if (about->target)
        json_object_set_new(send, "target", json_text(about->target));
    if (about->delay)
        json_object_set_new(send, "delay", json_text(about->delay));
    if (about->keys.count)
        json_object_set_new(send, "data",
                            *about->keys.items[0] ? json_object() : value_take(reader));
    EACH (key, about->keys)
        if (*key)
            json_object_set_new(json_object_get(send, "data"), key, value_take(reader));
    list_add(reader->step, "sends", send);
}

static void call_read(Reader *reader, const Observation *about) {
    json_t *arguments = json_array();
    for (int i = 0; i < about->arguments; i++)
        json_array_append_new(arguments, value_take(reader));
    json_t *call = json_pack("{si so so}", "order", reader->outputs++, "name",
                             json_text(about->name), "arguments", arguments);
    if (about->has_result)
        json_object_set_new(call, "result", value_take(reader));
    list_add(reader->step, "calls", call);
}

static void post_read(const Reader *reader, const Observation *about) {
    const json_t *calls = json_object_get(reader->step, "calls");
    list_add(json_array_get(calls, json_array_size(calls) - 1), "posts", json_text(about->name));
}

static void guess_read(Reader *reader, const Observation *about) {
    json_t *guess =
        json_pack("{so sb}", "condition", json_text(about->name), "answer", about->outcome);
    if (about->in_script)
        json_object_set_new(guess, "in_script", json_true());
    list_add(reader->step, "guesses", guess);
    if (about->callee)
        list_add(reader->step, "calls",
                 json_pack("{si so so sb}", "order", reader->outputs++, "name",
                           json_text(about->callee), "result", number_json(about->result),
                           "guessed", true));
}

static void observation_read(Reader *reader, const Observation *about) {
    switch (about->kind) {
    case OBSERVED_GUARD:
        list_add(reader->step, "guards",
                 json_pack("{si so sb}", "line", about->at.line, "condition",
                           json_text(about->name), "answer", about->outcome));
        break;
    case OBSERVED_GUESS: guess_read(reader, about); break;
    case OBSERVED_POST: post_read(reader, about); break;
    case OBSERVED_CASE: break;
    case OBSERVED_SEND: send_read(reader, about); break;
    case OBSERVED_CALL:
    case OBSERVED_QUERY: call_read(reader, about); break;
    }
}

/* With `takes`, the first event of the move came from a queue or a timer. */
static void notes_read(Reader *reader, const json_t *notes, bool takes) {
    const Model *model = reader->model;
    reader->notes = notes;
    for (reader->next_note = 0; reader->next_note < json_array_size(notes);) {
        json_int_t kind = json_integer_value(item_at(item_at(notes, reader->next_note), 0));
        double subject = note_take(reader);
        if (kind == LURCH_TOLD && model->tellings.items[(int)subject].observation)
            observation_read(reader, model->tellings.items[(int)subject].observation);
        if (kind == LURCH_FIRED)
            list_add(reader->step, "fired",
                     json_integer(model->transitions.items[(int)subject].at.line));
        if (kind == LURCH_COMPETED)
            json_object_set_new(reader->step, "competed", json_true());
        if (kind == LURCH_TOOK && takes && !model->events.items[(int)subject].watcher)
            list_add(reader->step, "takes", json_text(model->events.items[(int)subject].name));
        takes &= kind != LURCH_TOOK;
    }
}

/* ---- What opens a step. */

static const char ABSENT[] = "\"\\u0001absent\""; /* stands for a value that JSON cannot hold */

static bool is_absent(const json_t *value) {
    return string_equal(json_string_value(value), "\001absent");
}

static void absent_remove(json_t *object) {
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (object, next, key, value) {
        if (is_absent(value))
            json_object_del(object, key);
        else
            absent_remove(value);
    }
}

static void payload_add(json_t *step, const Model *model, const Move *move, const json_t *picks) {
    Text text = {0};
    EACH_JSON (pick, picks) {
        const Choice *choice = &model->choices.items[json_integer_value(item_at(pick, 0))];
        const char *value = json_string_value(item_at(pick, 1));
        if (choice->kind == LURCH_CHOICE_FIELD)
            text_print(&text, "%s%s", choice->name,
                       string_among(value, "undefined NaN Infinity -Infinity") ? ABSENT : value);
    }
    text_add(&text, move->payload_end);
    json_t *data = json_loads(text_string(&text), JSON_DECODE_ANY, NULL);
    absent_remove(data);
    if (data && !is_absent(data))
        json_object_set_new(step, "data", data);
}

static json_t *step_open(const Model *model, const Move *move, const json_t *told, double waited) {
    if (!move)
        return json_pack("{ss}", "kind", "start");
    if (waited > 0)
        return json_pack("{ss so}", "kind", "wait", "wait", number_json(waited));
    if (move->kind != LURCH_MOVE_INPUT)
        return json_pack("{ss so}", "kind", "move", "line", json_text(move->line));
    json_t *step = json_pack("{ss so}", "kind", "event", "event",
                             json_text(model->events.items[move->event].name));
    if (string_starts(move->line, "@to ") || (model->machines.count > 1 && move->machine > 0))
        json_object_set_new(step, "chart", json_text(model->machines.items[move->machine].name));
    payload_add(step, model, move, json_object_get(told, "picks"));
    return step;
}

static void draws_read(const Reader *reader, const json_t *picks) {
    EACH_JSON (pick, picks)
        if (reader->model->choices.items[json_integer_value(item_at(pick, 0))].is_any)
            list_add(reader->step, "any",
                     json_loads(json_string_value(item_at(pick, 1)), JSON_DECODE_ANY, NULL));
}

static void state_read(const Reader *reader, const json_t *told) {
    json_t *states = json_array(), *changed = json_object_get(told, "changed");
    EACH_JSON (state, json_object_get(told, "active"))
        json_array_append_new(
            states, json_text(suite_state_name(reader->model, (int)json_integer_value(state))));
    json_object_set_new(reader->step, "states", states);
    json_object_update(json_object_get(reader->step, "changed"), changed);
}

json_t *suite_steps(const Model *model, const json_t *moves) {
    json_t *steps = json_array();
    Reader reader = {.model = model};
    double before = 0;
    EACH_JSON (told, moves) {
        json_int_t number = json_integer_value(json_object_get(told, "move"));
        const Move *move = number < 0 ? NULL : &model->moves.items[number];
        double time = json_number_value(json_object_get(told, "time"));
        if (!move || json_is_true(json_object_get(told, "opens"))) {
            double waited = round((time - before) * model->time_scale) / model->time_scale;
            reader = (Reader){model, .step = step_open(model, move, told, waited)};
            json_object_update(reader.step,
                               json_pack("{so s[] s[] s[] s[] s{}}", "time", number_json(time),
                                         "guards", "states", "sends", "calls", "changed"));
            json_array_append_new(steps, reader.step);
        }
        notes_read(&reader, json_object_get(told, "notes"),
                   move && (move->kind == LURCH_MOVE_TAKE || move->kind == LURCH_MOVE_TIMER));
        draws_read(&reader, json_object_get(told, "picks"));
        state_read(&reader, told);
        before = time;
    }
    return steps;
}
