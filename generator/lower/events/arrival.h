/* The arrival of an input: when it is possible, and the choice of its payload. */
#ifndef LOWER_EVENTS_ARRIVAL_H
#define LOWER_EVENTS_ARRIVAL_H

#include "lower/events/input.h"

/* Chooses the payload and makes the input the current event. `kind` is LURCH_CHOICE_FIELD if a
 * trace shows the payload as JSON on the move's own line, and then this returns Move.payload_end.
 * Otherwise it is LURCH_CHOICE_DETAIL, and each field gets a line of its own. */
const char *arrival_lower(Code *code, Input *input, LurchChoiceKind kind);

/* Makes the choices of the field and of its members count as guesses. */
void arrival_mark_guessed(const Field *field);

/* Whether it can arrive now, as far as its `when` and its services say. */
Expr *arrival_is_possible(const Input *input);

/* Whether its chart is not just about to start. */
Expr *input_is_heard(const Input *input);
/* Whether an active state has a transition for it, whatever that transition's guard. */
Expr *input_is_awaited(const Input *input);
/* Where it must be tried even if no transition can fire: a setting would notice, or makes it come.
 */
Expr *input_matters_to_settings(const Input *input);

#endif
