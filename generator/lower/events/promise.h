/* What the world promises, by the settings `fair` and `reply`. Without them it owes nothing. */
#ifndef LOWER_EVENTS_PROMISE_H
#define LOWER_EVENTS_PROMISE_H

#include "lower/events/input.h"

/* Call the first before any of the charts is lowered, and the second after the moves. `admitted`
 * holds where the semantics lets an input in. */
void promises_begin(void);
void promises_end(Expr *admitted);

bool input_is_fair(const Input *input);
bool input_is_answer(const Input *input);
/* False only for an answer that is not owed. */
Expr *input_may_answer(const Input *input);
/* Adds the code by which the input's arrival keeps a promise. */
void promise_keep(Code *code, const Input *input);

/* Whether an answer has reached its deadline. No more time can then pass until it has come. */
Expr *answer_is_due(void);

#endif
