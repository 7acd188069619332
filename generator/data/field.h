/* The payload of an outside event, inferred from how the chart reads it. A value's `origins` lead
 * back here, so a comparison gives the field its constants even through a variable. */
#ifndef DATA_FIELD_H
#define DATA_FIELD_H

#include "data/object.h"

typedef struct Field {
    int id;
    const char *path; /* such as "_event.data.speed" */
    const char *event;
    Slot *slot;
    Location at; /* of its first inexact use */
    LIST(struct Field *) children;
    Object *object;               /* once it has children */
    const FieldSetting *declared; /* by an `input` setting, and then nothing is inferred */
    Constants compared;
    bool is_name; /* it is _event.name, of which an input is only one sample */
    bool tested;  /* its truth is asked */
    bool sampled; /* it is used in some way that its samples may not cover */
    bool opaque;  /* nothing says what it holds */
} Field;

Field *field_new(const char *event, const char *path, Slot *slot);
Field *field_child(Field *field, const char *key);
/* The values that stand for all of a field's: none if it is opaque. */
Constants field_samples(const Field *field);

/* Each notes one use of a value for the fields that it comes from. */
void fields_note_comparison(Value value, Value other, bool ordered, Location at);
void fields_note_truth(Value value, Location at);
void fields_note_member(Value value, const char *key);
void fields_note_other_use(Value value, Location at);
/* Whether the value comes from a payload, rather than from nowhere or from an event's name. */
bool value_from_payload(Value value);

/* After a pass that learned nothing: makes opaque the fields that still have no samples. */
bool fields_make_opaque(void);
/* Lists the fields whose samples are not exact. */
void fields_describe(void);

#endif
