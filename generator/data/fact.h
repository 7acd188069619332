/* What is known at a point of the code: that a slot has been stored in, or a variable's range until
 * its next store. Ranges are what keep `n < 3` and `n = n + 1` from making `n` unbounded. */
#ifndef DATA_FACT_H
#define DATA_FACT_H

#include "data/slot.h"

/* An immutable list, newest first. NULL knows nothing. */
typedef const struct Fact *Facts;

/* `from_guard` says that the condition held when the transition was selected. */
void facts_assume(Facts *facts, const Expr *condition, bool from_guard);
void facts_add_store(Facts *facts, Slot *slot);
/* The ranges found so far do not hold on later laps. */
void facts_enter_loop(Facts *facts);

bool facts_have_store(Facts facts, const Slot *slot);
/* Marks as ready the variables that have been stored in. */
void facts_mark_initialised(Facts facts);
/* Narrows a number that was just loaded from the slot. */
Value facts_narrow(Facts facts, const Slot *slot, Value value, bool guard_lasts);

#endif
