#include "data/field.h"

#include "data/pass.h"
#include "read/chart.h"

#include <float.h>
#include <math.h>

/* A field keeps at most MOST_COMPARED constants, and takes at most MOST_AT_ONCE from one
 * comparison. */
enum { MOST_COMPARED = 64, MOST_AT_ONCE = 8 };

static Fields *fields_all(void) {
    TABLE(Fields, fields, UNTIL_RESTART);
    return ONLY_RECORD(fields);
}

static Fields origins_gather(IdSet ids) {
    Fields origins = {0};
    if (ids.count)
        RESERVE(origins, ids.count, &code_arena);
    EACH (id, ids)
        if (!fields_all()->items[id]->listed)
            PUSH(origins, fields_all()->items[id]);
    return origins;
}

static Fields origins_of(Value value) {
    IdSet ids = value.type.origins;
    if (ids.count < MANY_TAGS)
        return origins_gather(ids);
    TABLE(Fields, known, ONE_PASS);
    return MEMOIZED(known, KEY(ids.items, ids.items + ids.count), origins_gather(ids));
}

typedef enum { NOTE_TEST, NOTE_INEXACT, NOTE_TRUTH, NOTE_MEMBER, NOTE_OTHER, NOTE_STORE } Note;

/* The fields, or none if they are many and this pass has already made the same note of them. */
static Fields unless_noted(Fields fields, Note note, const char *detail) {
    if (fields.count < MANY_TAGS)
        return fields;
    TABLE(int, times, ONE_PASS);
    Key key = {.of = {fields.items}, .text = detail, .number = note};
    return (*RECORD(times, key))++ ? (Fields){0} : fields;
}

Field *field_new(const char *event, const char *path, Slot *slot) {
    Fields *all = fields_all();
    Field *field = NEW(Field);
    *field = (Field){.id = all->count, .path = path, .event = event, .slot = slot};
    PUSH(*all, field);
    slot_learn(slot, (Type){.origins = ids_one(field->id)});
    return field;
}

Field *field_child(Field *field, const char *key) {
    EACH (child, field->children)
        if (string_equal(child->slot->key, key))
            return child;
    if (!field->object) {
        field->object = object_new(field->slot->at, ROLE_STEP, NULL);
        field->object->name = field->path;
        field->object->of_event = field->object->varies = true;
        field->object->field = field->listed ? NULL : field;
        slot_learn(field->slot, type_of_tag(field->object->tag));
    }
    Field *child = field_new(field->event, string_format("%s.%s", field->path, key),
                             object_field(field->object, key));
    child->listed = field->listed;
    PUSH(field->children, child);
    return child;
}

Fields field_and_members(Field *field) {
    Fields fields = {0};
    PUSH(fields, field);
    EACH (each, fields)
        EACH (child, each->children)
            PUSH(fields, child);
    return fields;
}

bool constants_contain(Constants constants, Constant constant) {
    EACH (other, constants)
        if (constant_truth(constant_binary(OPERATOR_SAME, other, constant)))
            return true;
    return false;
}

bool constants_add(Constants *constants, Constant constant) {
    if (constants_contain(*constants, constant))
        return false;
    PUSH(*constants, constant);
    return true;
}

/* Adds values on each side of the constant, so that every comparison with it can go either way. */
static void neighbours_add(Constants *samples, Constant constant, Constants compared) {
    if (constant.kind == CONSTANT_BOOLEAN)
        constants_add(samples, constant_boolean(constant.number == 0));
    if (constant.kind == CONSTANT_NULL && compared.count == 1)
        constants_add(samples, constant_number(1));
    if (constant.kind != CONSTANT_NUMBER)
        return;
    double number = constant.number, step = fmax(1, fabs(number) * DBL_EPSILON);
    constants_add(samples, constant_number(number - step));
    constants_add(samples, constant_number(number + step));
    EACH (other, compared)
        if (other.kind == CONSTANT_NUMBER && fabs(other.number - number) <= 1 &&
            number != trunc(number))
            constants_add(samples, constant_number((other.number + number) / 2));
}

/* A length is a whole number from 0, so the other numbers are rounded up to one. */
static Constants lengths_among(Constants samples) {
    Constants lengths = {0};
    EACH (sample, samples)
        constants_add(&lengths, sample.kind == CONSTANT_NUMBER || sample.kind == CONSTANT_BOOLEAN
                                    ? constant_number(sample.number > 0 ? ceil(sample.number) : 0)
                                    : sample);
    return lengths;
}

Constants field_samples(const Field *field) {
    Constants samples = {0};
    bool has_string = false, has_truth[2] = {false, false};
    EACH (constant, field->compared) {
        constants_add(&samples, constant);
        has_string |= constant.kind == CONSTANT_STRING;
    }
    EACH (constant, field->compared)
        neighbours_add(&samples, constant, field->compared);
    for (const char *other = "other"; has_string; other = string_format("%s_", other))
        has_string = !constants_add(&samples, constant_string(other));
    EACH (sample, samples)
        has_truth[constant_truth(sample)] = true;
    for (int truth = 0; truth < 2 && field->tested; truth++)
        if (!has_truth[truth])
            constants_add(&samples, constant_boolean(truth));
    if (string_equal(field->slot->key, "length"))
        samples = lengths_among(samples);
    Constants all = {0};
    EACH (sample, field->given)
        PUSH(all, sample);
    EACH (sample, samples)
        constants_add(&all, sample);
    return field->opaque ? (Constants){0} : all;
}

static void field_note_inexact(Field *field, Location at) {
    if (!field->sampled)
        field->at = at;
    pass_learn(&field->sampled);
}

static void field_note_place(Field *field, Location at) {
    if (!field->at.source)
        field->at = at;
}

static bool may_be_its_name(const Field *field, Constant constant) {
    return field->descriptor && constant.kind == CONSTANT_STRING &&
           descriptor_matches(field->descriptor, constant.string);
}

static void field_note_test(Field *field, Test test, Location at) {
    Constant constant = test.constant;
    field_note_place(field, at);
    if (!field->sampled)
        tests_add(&field->tests, test);
    if (constant.kind == CONSTANT_NUMBER && !isfinite(constant.number))
        return;
    bool absent = constant.kind == CONSTANT_UNDEFINED;
    if (absent)
        constant.kind = CONSTANT_NULL; /* which JSON can write */
    if (field->compared.count < MOST_COMPARED || may_be_its_name(field, constant))
        pass.learned |= constants_add(&field->compared, constant);
    if ((absent && !field->is_name) || field->compared.count >= MOST_COMPARED || field->object ||
        !test_is_simple(test))
        field_note_inexact(field, at);
}

static const char *tests_spell(Operator op, Constants constants, bool mirrored) {
    Text text = {0};
    EACH (constant, constants)
        text_print(&text, "%d %d %s,", (int)op, mirrored, constant_show(constant));
    return text_string(&text);
}

/* `mirrored` if the value is the right operand. */
static void operand_note(Operator op, Value value, Value other, bool mirrored, Location at) {
    Fields origins = origins_of(value);
    Constants constants = {0};
    Expr *which;
    if (!origins.count || other.type.unknown)
        return;
    bool listed = !other.type.origins.count && value_enumerate(other, &constants, &which) &&
                  constants.count <= MOST_AT_ONCE;
    origins = listed ? unless_noted(origins, NOTE_TEST, tests_spell(op, constants, mirrored))
                     : unless_noted(origins, NOTE_INEXACT, NULL);
    EACH (field, origins) {
        if (!listed) {
            field_note_inexact(field, at);
            continue;
        }
        EACH (constant, constants)
            field_note_test(field, mirrored ? test_mirrored(op, constant) : (Test){op, constant},
                            at);
    }
}

void fields_note_comparison(Operator op, Value left, Value right, Location at) {
    operand_note(op, left, right, false, at);
    operand_note(op, right, left, true, at);
}

void fields_note_truth(Value value, Location at) {
    Fields origins = unless_noted(origins_of(value), NOTE_TRUTH, NULL);
    EACH (field, origins) {
        pass_learn(&field->tested);
        field_note_place(field, at);
        tests_add(&field->tests, (Test){OPERATOR_NONE, {0}});
    }
}

/* Warns if `input` lines list all the fields of the value, and none has this one. */
static void listed_member_check(Value value, const char *key, int state, Location at) {
    const Field *listed = NULL;
    if (!value.type.origins.count)
        return;
    Objects objects = type_objects(value.type);
    EACH (object, objects)
        if (object_find(object, key) || object->opaque)
            return;
    EACH (id, value.type.origins)
        if (fields_all()->items[id]->listed)
            listed = fields_all()->items[id];
    if (!listed || !listed->object || constant_objects_inherit(key))
        return;
    pass_warn((Fault){.rule = LURCH_UNKNOWN_FIELD,
                      .at = at,
                      .message = string_format("%s of '%s' has no field '%s', so it is undefined",
                                               listed->path, listed->event, key),
                      .hint = string_format("its input line lists only %s",
                                            names_join(listed->object->keys, ", ")),
                      .state = state,
                      .event = listed->event});
}

void fields_note_member(Value value, const char *key, int state, Location at) {
    Fields origins = origins_of(value);
    if (!origins.count)
        listed_member_check(value, key, state, at);
    origins = unless_noted(origins, NOTE_MEMBER, key);
    EACH (field, origins)
        if (!field->is_name) {
            field_note_place(field, at);
            field_child(field, key);
        }
}

void fields_note_other_use(Value value, Location at) {
    Fields origins = unless_noted(origins_of(value), NOTE_OTHER, NULL);
    EACH (field, origins)
        if (!field->object)
            field_note_inexact(field, at);
}

void fields_note_store(Value value, const Slot *slot, Location at) {
    Fields origins = unless_noted(origins_of(value), NOTE_STORE, NULL);
    if (slot->range)
        fields_note_other_use(value, at);
    EACH (field, origins)
        pass_learn(&field->stored);
}

bool value_from_payload(Value value) {
    EACH (id, value.type.origins) {
        const Field *field = fields_all()->items[id];
        if (!field->listed && !field->is_name && !pass.payloads_given)
            return true;
    }
    return false;
}

bool fields_make_opaque(void) {
    bool any = false;
    EACH (field, *fields_all())
        if (!field->is_name && !field->object && !field->opaque && !field->listed &&
            !field_samples(field).count)
            any = field->opaque = true;
    return any;
}
