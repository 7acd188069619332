/* The payload of an event, which the chart sees as _event.data. It has one slot for the whole, and
 * one for each member, to any depth. The slots hold the payload while the event is being handled.
 * On its way there it is a row: a list of values, one for each slot. */
#ifndef LOWER_EVENTS_PAYLOAD_H
#define LOWER_EVENTS_PAYLOAD_H

#include "data/scope.h"

typedef struct {
    Slot *data; /* _event.data */
    Slots slots;
} PayloadSlots;

/* The slots for the payloads of one owner, which is a <send>, a <final> or an input. The datamodel
 * tells apart the instances of one chart, and is NULL for an input. */
PayloadSlots *payload_slots_of(const void *owner, const Datamodel *datamodel, Location at);
void payload_add_slot(PayloadSlots *payload, Slot *slot);
bool payload_is_empty(const Payload *written);

/* The values of the parameters, in order, or the one value of the content. */
Values payload_evaluate(Scope *scope, const Payload *written);
/* Makes the row for those values. An object that can change is copied, so that the recipient does
 * not see later changes. */
Values payload_pack(PayloadSlots *payload, const Payload *written, Values values);
/* The row of the current event, for sending it on. `payload` may be NULL. */
Values payload_contents(const PayloadSlots *payload);
/* Whether a queue must store the slot's value. It need not if that is constant, unknown or never
 * read. */
bool payload_carries(const Slot *slot);

#endif
