/* Tests one state against a `recoverable` requirement, by visiting every state ahead of it. A proof
 * has a quicker way for all its states at once, in prove/survey_goals.c. */
#ifndef RUNTIME_RECOVERY_H
#define RUNTIME_RECOVERY_H

#include "findings/chart.h"

/* False too if that is not clear after `effort`, or if a fault or a bound ends some path ahead. */
bool lurch_cannot_recover(Lookahead *ahead, const LurchState *state, int claim, uint64_t effort);

#endif
