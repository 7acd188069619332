/* Facts: what is known at one point of the code, and not everywhere. A fact says that a slot has
 * been assigned, or that a variable lies in a range until its next store. Without the ranges, `n`
 * would look unbounded in `if (n < 3) n = n + 1`. */
#ifndef DATA_FACT_H
#define DATA_FACT_H

#include "data/slot.h"

/* An immutable list, newest first. NULL knows nothing. */
typedef const struct Fact *Facts;

/* Adds the ranges that follow from the condition. `from_guard` says that it held when the
 * transition was selected, which may have been before other code ran. */
void facts_assume(Facts *facts, const Expr *condition, bool from_guard);
void facts_add_store(Facts *facts, Slot *slot);
/* Hides the ranges found so far, since the loop's body may break them for its next iteration. */
void facts_enter_loop(Facts *facts);

bool facts_have_store(Facts facts, const Slot *slot);
/* Sets Slot.initialised for each variable that the facts show to be assigned. */
void facts_mark_initialised(Facts facts);
/* Narrows the range of a number that was just loaded from the slot. Facts from the guard count only
 * if `guard_lasts`. */
Value facts_narrow(Facts facts, const Slot *slot, Value value, bool guard_lasts);

#endif
