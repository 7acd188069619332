#include "lower/parcel.h"

#include "data/evaluate.h"
#include "data/member.h"
#include "data/object.h"
#include "data/pass.h"

enum { DEEPEST_COPY = 4 };

static int place_find(const Parcel *parcel, const Slot *slot) {
    EACH (other, parcel->slots)
        if (other == slot)
            return other_at;
    return NONE;
}

void parcel_add(Parcel *parcel, Slot *slot) {
    if (place_find(parcel, slot) == NONE) {
        PUSH(parcel->slots, slot);
        pass.learned = true;
    }
}

Parcel *parcel_of(const void *owner, const Heap *heap, Location at) {
    TABLE(Parcel, by_owner, UNTIL_RESTART);
    Parcel *parcel = RECORD(by_owner, KEY(owner, heap));
    if (!parcel->data) {
        parcel->data = slot_new((Slot){.key = "_event.data", .at = at, .role = ROLE_STEP});
        PUSH(parcel->slots, parcel->data);
    }
    return parcel;
}

bool payload_is_empty(const Payload *payload) {
    return !payload->content && !payload->parameters.count;
}

Values payload_evaluate(Scope *scope, const Payload *payload) {
    Nodes nodes = {0};
    EACH (parameter, payload->parameters)
        PUSH(nodes, parameter.value);
    if (payload->content && !nodes.count)
        PUSH(nodes, payload->content);
    return evaluate_all(scope, nodes);
}

typedef struct {
    Parcel *parcel;
    Values row;
} Packing;

static void row_set(Packing *packing, Slot *slot, Value value) {
    parcel_add(packing->parcel, slot);
    slot_learn(slot, value.type);
    if (slot->owner && (!type_is_single(slot->type) || type_varies(slot->type)) &&
        !type_is_empty(slot->type))
        pass_learn(&slot->owner->varies);
    int place = place_find(packing->parcel, slot);
    while (packing->row.count <= place)
        PUSH(packing->row, value_nothing());
    REQUIRE(packing->row.items);
    packing->row.items[place] = value;
}

/* The object that the slot holds in place of the sender's. */
static Object *copy_in(Packing *packing, Slot *slot, const Object *original) {
    TABLE(Object *, copies, UNTIL_RESTART);
    Object **copy = RECORD(copies, KEY(slot, original));
    if (!*copy) {
        *copy = object_new(slot->at, ROLE_STEP, NULL);
        (*copy)->of_event = true;
        (*copy)->name = slot_name(slot);
    }
    row_set(packing, slot, value_atom((*copy)->tag));
    return *copy;
}

static void value_pack(Packing *packing, Slot *slot, Value value, int depth) {
    if (!type_varies(value.type) && !(type_kinds(value.type) & ATOM_FUNCTION)) {
        row_set(packing, slot, value.type.unknown ? value_unknown() : value);
        return;
    }
    Object *object = type_is_single(value.type) ? atom_get(value.type.tags.items[0])->object : NULL;
    if (!object || object->elements || object->opaque || object->field || depth == DEEPEST_COPY) {
        row_set(packing, slot, value_unknown());
        return;
    }
    Object *copy = copy_in(packing, slot, object);
    EACH (key, object->keys) {
        Slot *field = object_find(object, key);
        if (field->unset)
            pass_learn(&object_field(copy, key)->unset);
        value_pack(packing, object_field(copy, key), field_read(field), depth + 1);
    }
}

Values parcel_pack(Parcel *parcel, const Payload *payload, Values values) {
    Packing packing = {parcel, {0}};
    if (!payload->parameters.count) {
        value_pack(&packing, parcel->data, values.items[0], 0);
        return packing.row;
    }
    Object *data = copy_in(&packing, parcel->data, NULL);
    EACH (parameter, payload->parameters)
        value_pack(&packing, object_field(data, parameter.name), values.items[parameter_at], 1);
    return packing.row;
}

Values parcel_contents(const Parcel *parcel) {
    Values row = {0};
    if (parcel)
        EACH (slot, parcel->slots)
            PUSH(row, slot_load(slot, NULL));
    return row;
}

bool parcel_carries(const Slot *slot) {
    return slot->read && !slot_is_unknown(slot) && !type_is_empty(slot->type) &&
           !type_is_single(slot->type);
}
