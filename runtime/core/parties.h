/* Sorts the moves into parties that run side by side, as a hint for guiding and shrinking. A party
 * is an actor, or the parallel region that awaits an outside event. */
#ifndef RUNTIME_PARTIES_H
#define RUNTIME_PARTIES_H

#include "core/cycle.h"

/* For each move: its actor's number, or else -1 less its region's. */
const int *lurch_parties(const LurchModel *model);

#endif
