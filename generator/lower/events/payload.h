/* The data of an event. It travels as a row of values, one for each slot, and the slots hold it
 * while the event is being handled. */
#ifndef LOWER_EVENTS_PAYLOAD_H
#define LOWER_EVENTS_PAYLOAD_H

#include "data/scope.h"

typedef struct {
    Slot *data; /* _event.data */
    Slots slots;
} PayloadSlots;

/* The parcel of whatever `owner` is, in this chart. */
PayloadSlots *payload_slots_of(const void *owner, const Datamodel *datamodel, Location at);
void payload_add_slot(PayloadSlots *payload, Slot *slot);
bool payload_is_empty(const Payload *written);

/* The values of the parameters, in order, or the one value of the content. */
Values payload_evaluate(Scope *scope, const Payload *written);
/* The row for those values. An object that can change is copied. */
Values payload_pack(PayloadSlots *payload, const Payload *written, Values values);
/* The row of the event that is being handled. The parcel may be NULL. */
Values payload_contents(const PayloadSlots *payload);
/* Whether the slot's value must be carried, rather than being constant, unknown or never read. */
bool payload_carries(const Slot *slot);

#endif
