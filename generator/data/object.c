#include "data/object.h"

#include "data/escape.h"
#include "data/pass.h"

Object *object_new(Location at, Role role, Datamodel *datamodel) {
    Object *object = NEW(Object);
    *object = (Object){.at = at, .role = role, .datamodel = datamodel};
    object->tag = atom_add((Atom){.kind = ATOM_OBJECT, .object = object});
    return object;
}

static Slot *member_new(Object *object, const char *key, int length) {
    return slot_new((Slot){.key = key,
                           .at = object->at,
                           .role = object->role,
                           .datamodel = object->datamodel,
                           .owner = object,
                           .length = length});
}

Object *array_new(Location at, Role role, Datamodel *datamodel, int capacity) {
    Object *array = object_new(at, role, datamodel);
    array->elements = member_new(array, NULL, capacity ? capacity : 1);
    array->length = member_new(array, "length", 0);
    return array;
}

Slot *object_find(const Object *object, const char *key) {
    return map_get(&object->fields, key);
}

Slot *object_field(Object *object, const char *key) {
    Slot *slot = object_find(object, key);
    if (!slot) {
        slot = member_new(object, key, 0);
        map_put(&object->fields, key, slot);
        PUSH(object->keys, key);
        pass.learned = true;
        /* Conversions call such members unseen, and `__proto__` brings others. */
        if (constant_objects_inherit(key) || string_equal(key, "toJSON"))
            escape_type(type_of_tag(object->tag));
    }
    return slot;
}

void object_note_made(Object *object, bool once) {
    if (!once)
        pass_learn(&object->repeated);
    object->made_at = ++pass.clock;
}

void objects_keep(Type type) {
    Objects objects = type_objects(type);
    EACH (object, objects) {
        if (!object->provisional)
            continue;
        object->provisional = false;
        object->role = ROLE_DATA;
        pass.learned = true;
        EACH (key, object->keys)
            object_find(object, key)->role = ROLE_DATA;
        if (object->elements)
            object->elements->role = object->length->role = ROLE_DATA;
    }
}

static void object_travel(Object *object);

static void member_travel(const Slot *member) {
    Objects inner = type_objects(member->type);
    EACH (each, inner)
        object_travel(each);
}

static void object_travel(Object *object) {
    if (object->travels || string_starts(object->name ? object->name : "", "_ioprocessors"))
        return;
    pass_learn(&object->travels);
    EACH (key, object->keys)
        member_travel(object_find(object, key));
    if (object->elements)
        member_travel(object->elements);
}

void object_hold(Object *object, Slot *slot) {
    if (slot->datamodel != object->datamodel && slot->role != ROLE_SCRATCH)
        object_travel(object);
    object->holders += slot->length ? 2 : 1;
    object->holder = slot;
    if (!object->name && slot->role == ROLE_DATA && (!slot->owner || slot->owner->name))
        object->name = slot_name(slot);
}

/* Gives a name such as `a.b` to each nameless object that the member holds. */
static void members_name(Object *object, Slot *member) {
    Objects inner = type_objects(member->type);
    EACH (each, inner)
        if (!each->name && object->name) {
            each->name =
                member->key ? slot_name(member) : string_format("%s[%d]", object->name, each_at);
            pass.learned = true;
        }
}

void object_check_aliasing(Object *object) {
    if (object->repeated && object->varies && object->holders > 1)
        escape_type(type_of_tag(object->tag));
    EACH (key, object->keys)
        members_name(object, object_find(object, key));
    if (object->elements)
        members_name(object, object->elements);
}

static Objects literals_gather(Objects objects) {
    Objects literals = {0};
    EACH (object, objects)
        if (!object->of_event)
            PUSH(literals, object);
    return literals;
}

/* The objects that may be `repeated`, and perhaps others. Those of events, which may be thousands,
 * never are. */
static Objects objects_repeatable(Type type) {
    Objects objects = type_objects(type);
    if (objects.count < MANY_TAGS)
        return objects;
    TABLE(Objects, known, ONE_PASS);
    return MEMOIZED(known, KEY(objects.items), literals_gather(objects));
}

void objects_note_seen(Type type) {
    Objects objects = objects_repeatable(type);
    EACH (object, objects)
        object->seen_at = ++pass.clock;
}

void objects_check_operand(Type type, int begun, int ready, bool may_fail) {
    Objects objects = objects_repeatable(type);
    EACH (object, objects)
        if (object->repeated && object->varies && object->made_at > begun &&
            (may_fail || object->seen_at > ready))
            escape_type(type_of_tag(object->tag));
}

void objects_check_held(Type type, int since) {
    objects_check_operand(type, since, since, true);
}

static bool is_held_only_at(const Object *object, const Node *location) {
    for (; object && object->holders == 1; object = object->holder->owner, location = location->a)
        if (location->kind != NODE_MEMBER || location->b->kind != NODE_CONSTANT)
            return location->kind == NODE_NAME;
    return !object;
}

void objects_check_failed_store(Type type, const Node *location) {
    Objects objects = objects_repeatable(type);
    EACH (object, objects)
        if (object->repeated && object->varies && object->holders &&
            !is_held_only_at(object, location))
            escape_type(type_of_tag(object->tag));
}

static Objects objects_gather(IdSet tags) {
    Objects objects = {0};
    EACH (tag, tags)
        if (atom_get(tag)->object)
            PUSH(objects, atom_get(tag)->object);
    objects.capacity = objects.count; /* so that a caller's PUSH makes a copy */
    return objects;
}

Objects type_objects(Type type) {
    IdSet tags = type.tags;
    if (tags.count < MANY_TAGS)
        return objects_gather(tags);
    TABLE(Objects, known, ONE_PASS);
    return MEMOIZED(known, KEY(tags.items, tags.items + tags.count), objects_gather(tags));
}

bool type_varies(Type type) {
    Objects objects = type_objects(type);
    EACH (object, objects)
        if (object->varies || object->opaque)
            return true;
    return false;
}

bool identity_is_unsure(Type a, Type b) {
    if (a.tags.count > b.tags.count)
        return identity_is_unsure(b, a);
    EACH (tag, a.tags) {
        const Atom *atom = atom_get(tag);
        if ((atom->object ? atom->object->repeated : atom->repeated) && ids_contain(b.tags, tag))
            return true;
    }
    return false;
}

bool identity_is_blurred(Type a, Type b) {
    if (a.tags.count > b.tags.count)
        return identity_is_blurred(b, a);
    Objects objects = type_objects(a);
    EACH (object, objects)
        if (object->travels && ids_contain(b.tags, object->tag))
            return true;
    return false;
}
