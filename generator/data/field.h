/* Infers the payload of an input from how the chart reads it. Each member of _event.data that the
 * chart touches is a Field, which gathers the constants that it is compared with. The search then
 * tries those constants and their neighbours, called its samples. A value's Type.origins name the
 * fields that it came from, so this works even if the chart first copies the field. */
#ifndef DATA_FIELD_H
#define DATA_FIELD_H

#include "data/object.h"
#include "data/specimen.h"

typedef struct Field {
    int id;
    const char *path; /* such as "_event.data.speed" */
    const char *event;
    Slot *slot;
    Location at; /* of its first inexact use, or else of its first use */
    LIST(struct Field *) children;
    Object *object;               /* once it has children */
    const FieldSetting *declared; /* its values, if an `input` setting gives them */
    Constants compared;
    Constants given; /* the samples of the other chart of `lurch diff`, which come first */
    Tests tests;     /* all that the chart asks of it, unless it is `sampled` */
    bool listed;     /* an `input` setting lists the whole payload, so nothing is inferred */
    bool is_name; /* it is _event.name, where one name stands for all that a descriptor matches */
    const char *descriptor; /* that one */
    bool tested;            /* it is used as a condition */
    bool stored;            /* it is copied to a variable */
    bool sampled;           /* it is used in some way that its samples may not cover */
    bool opaque;            /* nothing says what it holds, so it is unknown */
} Field;

typedef LIST(Field *) Fields;

Field *field_new(const char *event, const char *path, Slot *slot);
Field *field_child(Field *field, const char *key);
/* The field, and then all that lie within it. */
Fields field_and_members(Field *field);
bool constants_contain(Constants constants, Constant constant);
/* Appends the constant unless it is there, and says whether it did. */
bool constants_add(Constants *constants, Constant constant);
/* The values that the search tries for the field. An opaque one has none. */
Constants field_samples(const Field *field);

/* Each of these notes one use of a value, for the fields that the value comes from. */
void fields_note_comparison(Operator op, Value left, Value right, Location at);
void fields_note_truth(Value value, Location at);
void fields_note_member(Value value, const char *key, int state, Location at);
void fields_note_store(Value value, const Slot *slot, Location at);
void fields_note_other_use(Value value, Location at);
/* Whether the value comes from an inferred payload. The name of an event does not count. */
bool value_from_payload(Value value);

/* Makes opaque the fields that still have no samples, and says whether there were any. Call it only
 * after a pass that learned nothing. */
bool fields_make_opaque(void);

#endif
