/* The data of an event. It travels as a row of values, one for each slot, and the slots hold it
 * while the event is being handled. */
#ifndef LOWER_PARCEL_H
#define LOWER_PARCEL_H

#include "data/scope.h"

typedef struct {
    Slot *data; /* _event.data */
    Slots slots;
} Parcel;

/* The parcel of whatever `owner` is, in this chart. */
Parcel *parcel_of(const void *owner, const Heap *heap, Location at);
void parcel_add(Parcel *parcel, Slot *slot);
bool payload_is_empty(const Payload *payload);

/* The values of the parameters, in order, or the one value of the content. */
Values payload_evaluate(Scope *scope, const Payload *payload);
/* The row for those values. An object that can change is copied. */
Values parcel_pack(Parcel *parcel, const Payload *payload, Values values);
/* The row of the event that is being handled. The parcel may be NULL. */
Values parcel_contents(const Parcel *parcel);
/* Whether the slot's value must be carried, rather than being constant, unknown or never read. */
bool parcel_carries(const Slot *slot);

#endif
