/* The payload with which an input arrives: a choice for each field, and the JSON around them. */
#ifndef LOWER_EVENTS_ARRIVAL_H
#define LOWER_EVENTS_ARRIVAL_H

#include "lower/events/input.h"

/* Chooses the payload and makes the input the current event. Returns the end of its JSON. `kind`
 * is LURCH_CHOICE_FIELD where the payload goes on the move's own line, and otherwise _DETAIL. */
const char *arrival_lower(Code *code, Input *input, LurchChoiceKind kind);

/* Whether it can arrive now, as far as its `when` and its services say. */
Expr *arrival_is_possible(const Input *input);

#endif
