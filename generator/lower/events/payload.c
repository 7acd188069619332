#include "lower/events/payload.h"

#include "data/escape.h"
#include "data/evaluate.h"
#include "data/member.h"
#include "data/object.h"
#include "data/pass.h"

/* An object that is nested deeper than this in a payload is unknown. */
enum { DEEPEST_COPY = 4 };

static int place_find(const PayloadSlots *payload, const Slot *slot) {
    EACH (other, payload->slots)
        if (other == slot)
            return other_at;
    return NONE;
}

void payload_add_slot(PayloadSlots *payload, Slot *slot) {
    if (place_find(payload, slot) == NONE) {
        PUSH(payload->slots, slot);
        pass.learned = true;
    }
}

PayloadSlots *payload_slots_of(const void *owner, const Datamodel *datamodel, Location at) {
    TABLE(PayloadSlots, by_owner, UNTIL_RESTART);
    PayloadSlots *payload = RECORD(by_owner, KEY(owner, datamodel));
    if (!payload->data) {
        payload->data = slot_new((Slot){.key = "_event.data", .at = at, .role = ROLE_STEP});
        PUSH(payload->slots, payload->data);
    }
    return payload;
}

bool payload_is_empty(const Payload *written) {
    return !written->content && !written->parameters.count;
}

Values payload_evaluate(Scope *scope, const Payload *written) {
    Nodes nodes = {0};
    EACH (parameter, written->parameters)
        PUSH(nodes, parameter.value);
    if (written->content && !nodes.count)
        PUSH(nodes, written->content);
    return evaluate_all(scope, nodes);
}

typedef struct {
    PayloadSlots *payload;
    Values row;
} Packing;

static void row_set(Packing *packing, Slot *slot, Value value) {
    payload_add_slot(packing->payload, slot);
    slot_learn(slot, value.type);
    if (slot->owner && (!type_is_single(slot->type) || type_varies(slot->type)) &&
        !type_is_empty(slot->type))
        pass_learn(&slot->owner->varies);
    int place = place_find(packing->payload, slot);
    while (packing->row.count <= place)
        PUSH(packing->row, value_nothing());
    REQUIRE(packing->row.items);
    packing->row.items[place] = value;
}

/* Puts in the slot an object that stands for the sender's `original`, and returns it. With NULL, it
 * is the object that holds the parameters. */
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
        escape_functions(value.type);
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

Values payload_pack(PayloadSlots *payload, const Payload *written, Values values) {
    Packing packing = {payload, {0}};
    if (!written->parameters.count) {
        value_pack(&packing, payload->data, values.items[0], 0);
        return packing.row;
    }
    Object *data = copy_in(&packing, payload->data, NULL);
    EACH (parameter, written->parameters)
        value_pack(&packing, object_field(data, parameter.name), values.items[parameter_at], 1);
    return packing.row;
}

Values payload_contents(const PayloadSlots *payload) {
    Values row = {0};
    if (payload)
        EACH (slot, payload->slots)
            PUSH(row, slot_load(slot, NULL));
    return row;
}

bool payload_carries(const Slot *slot) {
    return slot->read && !slot_is_unknown(slot) && !type_is_empty(slot->type) &&
           !type_is_single(slot->type);
}
