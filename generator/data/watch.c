#include "data/watch.h"

#include "data/object.h"
#include "data/pass.h"

static void slot_watch(Slot *slot) {
    Value value = slot_load(slot, slot->length ? expr_integer(0) : NULL);
    Expr *number = value.number;
    PUSH(pass.model->watches,
         (Watch){.name = slot_name(slot),
                 .length = slot->length,
                 .tag = slot->tag,
                 .fixed_tag = (int)value.tag->low,
                 .number = slot->number,
                 .fixed_number = number->real ? number->number : (double)number->low});
}

void data_describe(void) {
    Slots all = slots_all();
    EACH (slot, all) {
        bool holds_opaque = false;
        EACH (tag, slot->type.tags)
            holds_opaque |= atom_get(tag)->object && atom_get(tag)->object->opaque;
        if (slot->role != ROLE_DATA || (slot->owner && slot->owner->opaque))
            continue;
        if (slot->type.unknown || holds_opaque)
            pass_guessed(slot->at, string_format("the value of %s", slot_name(slot)));
        else if (slot_is_in_state(slot))
            slot_watch(slot);
    }
}
