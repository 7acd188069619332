/* Runs a user's trace, which `lurch replay` has turned into a script of these lines:
 *
 *     LINE move N          LINE choice N VALUE          LINE wait UNITS          LINE lap
 *
 * LINE is the line in the trace. After each, the queues drain, unless the next says how. */
#ifndef RUNTIME_REPLAY_H
#define RUNTIME_REPLAY_H

#include "search/search.h"

/* Fills in the findings, the coverage and search->replayed. False after explaining bad input. */
bool lurch_replay(Search *search);

#endif
