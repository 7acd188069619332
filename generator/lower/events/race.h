/* Races: what can happen only if things outside a chart come in an unlucky order. A race is marked
 * by a choice with one outcome, so that every back end treats it as it does a guess. */
#ifndef LOWER_EVENTS_RACE_H
#define LOWER_EVENTS_RACE_H

#include "model/model.h"

/* Marks the step as one that needs a race, which `what` describes. */
void race_mark(Code *code, const char *what);

/* Overtaking is counted, from one calm state to the next. A state is `calm` if nothing is queued or
 * due. This is whether the count allows one more. */
Expr *race_is_allowed(void);
/* Marks and counts one. */
void race_overtake(Code *code, const char *what);
/* Clears the count where the condition holds. */
void race_count_clear(Code *code, Expr *calm);

#endif
