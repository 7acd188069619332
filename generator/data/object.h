/* Objects and arrays. Each literal in the chart is one atom with slots of its own, so aliases and
 * identity come out right. That is exact while only one of the objects that a literal makes is
 * alive. Where more could be, and they could differ, it becomes opaque. */
#ifndef DATA_OBJECT_H
#define DATA_OBJECT_H

#include "base/map.h"
#include "data/slot.h"

struct Object {
    int tag;
    const char *name; /* of the first slot that held it */
    Location at;
    Role role; /* unless it is ROLE_DATA, one that varies does not outlive the microstep */
    Datamodel *datamodel;

    Names keys;
    Map fields;
    Slot *elements, *length; /* only for an array */
    LIST(Type) items;        /* of an array's literal, one by one */

    bool repeated;        /* its literal may run more than once */
    bool varies;          /* what is in it is not known while generating */
    bool opaque;          /* all that is in it is unknown */
    bool of_event;        /* it belongs to _event: a copy, which the chart cannot change */
    bool extended;        /* the host may give it fields that lurch does not know of */
    struct Field *field;  /* the inferred payload that it stands for, or NULL */
    int holders;          /* the slots that may refer to it; an array's elements count twice */
    const Slot *holder;   /* the last of them */
    int extensions;       /* how often its indices have asked for more room */
    int made_at, seen_at; /* by pass.clock: when its literal last ran, and code last yielded it */
};

typedef LIST(Object *) Objects;

Object *object_new(Location at, Role role, Datamodel *datamodel);
Object *array_new(Location at, Role role, Datamodel *datamodel, int capacity);
/* NULL where it has no such field. */
Slot *object_find(const Object *object, const char *key);
Slot *object_field(Object *object, const char *key);
/* Notes that the slot may refer to it. */
void object_hold(Object *object, Slot *slot);
/* Makes it opaque if two different objects of its literal could be alive at once. */
void object_check_aliasing(Object *object);
/* Notes that an expression yields a value of this type. */
void objects_note_seen(Type type);
/* An operand that waits for later ones holds its objects, as a slot does. This makes opaque those
 * whose literal has run after the time `begun`, if the operand has waited since the time `ready`
 * while other code used them, or while that code `may_fail` and so leave the old ones in place. */
void objects_check_operand(Type type, int begun, int ready, bool may_fail);

/* Makes opaque those of a value's objects whose literal may have run again for a store that did
 * not take place, unless the old ones can be reached only through the location that failed. */
void objects_check_failed_store(Type type, const Node *location);

Objects type_objects(Type type);
/* Whether any object of the type varies. */
bool type_varies(Type type);
/* Two objects or functions of one literal have one tag, though they are not the same. */
bool identity_is_unsure(Type a, Type b);

#endif
