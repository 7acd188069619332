/* Objects and arrays, by allocation site. All the objects that one literal makes share one atom and
 * one set of slots, and a variable refers to them by that atom's tag. So aliases work as they
 * should. This is exact as long as only one object of the literal is alive at a time, or all of
 * them are alike. Where that may fail, the object becomes opaque: its contents are unknown. */
#ifndef DATA_OBJECT_H
#define DATA_OBJECT_H

#include "base/map.h"
#include "data/slot.h"

struct Object {
    int tag;
    const char *name; /* of the first slot that held it */
    Location at;
    Role role; /* of its slots, which last beyond the microstep only if it is ROLE_DATA */
    Datamodel *datamodel;

    Names keys;
    Map fields;
    Slot *elements, *length; /* only for an array */
    LIST(Type) items;        /* the type of each element of an array's literal */

    const struct Listing *listing; /* in place of its slots, for an array that a setting makes */

    bool provisional;     /* its role is ROLE_SCRATCH only until some lasting slot refers to it */
    bool repeated;        /* its literal may run more than once */
    bool varies;          /* what is in it is not known while generating */
    bool opaque;          /* all that is in it is unknown */
    bool of_event;        /* it belongs to _event: a copy, which the chart cannot change */
    bool traced;          /* it is in a trace's payload, and cannot escape unless it varies */
    bool extended;        /* the host may give it fields that lurch does not know of */
    bool travels;         /* it is sent, or belongs to an event and is kept in a variable */
    struct Field *field;  /* the inferred payload that it stands for, or NULL */
    int holders;          /* how many slots may refer to it; a slot of elements counts as two */
    const Slot *holder;   /* the last of them */
    int extensions;       /* how often its indices have asked for more room */
    int made_at, seen_at; /* by pass.clock: the last run of its literal, and its last use */
};

typedef LIST(Object *) Objects;

Object *object_new(Location at, Role role, Datamodel *datamodel);
Object *array_new(Location at, Role role, Datamodel *datamodel, int capacity);
/* NULL where it has no such field. */
Slot *object_find(const Object *object, const char *key);
/* Adds the field if it is new. */
Slot *object_field(Object *object, const char *key);
/* Notes that its literal has just run, in code that may run only `once` or more often. */
void object_note_made(Object *object, bool once);
/* Gives each provisional object of the type a place in the state. */
void objects_keep(Type type);
/* Notes that the slot may refer to it. */
void object_hold(Object *object, Slot *slot);
/* Makes it opaque if two different objects of its literal could be alive at once. The next three
 * functions cover further ways in which that can happen. */
void object_check_aliasing(Object *object);

/* An operand keeps its object alive while later operands are evaluated, as in `f({n: x}, old)`. The
 * whole expression began at the time `begun`, and this operand was finished at `ready`, both by
 * pass.clock. If the literal has run since `begun`, it has overwritten the old object. So the
 * object becomes opaque if code has used it since `ready`, or if that code `may_fail`, which would
 * leave the old object in its variable. */
void objects_check_operand(Type type, int begun, int ready, bool may_fail);

/* A value has been held outside any slot since the time `since`, as the array of a loop is. Its
 * object becomes opaque if the literal may have run again meanwhile. */
void objects_check_held(Type type, int since);

/* A store to `location` may fail after the literal has overwritten the old object. That makes the
 * object opaque, unless the old one could be reached only through that same location. */
void objects_check_failed_store(Type type, const Node *location);

/* Notes that an expression has just given a value of this type. */
void objects_note_seen(Type type);

Objects type_objects(Type type);
/* Whether any object of the type varies. */
bool type_varies(Type type);
/* Whether the types share the tag of a literal that may run more than once. Then equal tags do not
 * prove that two values are the same object. */
bool identity_is_unsure(Type a, Type b);
/* Whether the types share an object that travels. The model has one tag for that object and its
 * copies, and for all the events of one kind. */
bool identity_is_blurred(Type a, Type b);

#endif
