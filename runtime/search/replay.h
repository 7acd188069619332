/* Runs a user's trace, which `lurch replay` has turned into a script of these lines:
 *
 *     LINE move N          LINE choice N VALUE          LINE wait UNITS          LINE lap
 *     LINE race
 *
 * LINE is the line in the trace. After each, the queues drain, unless the next says how. */
#ifndef RUNTIME_REPLAY_H
#define RUNTIME_REPLAY_H

#include "search/search.h"

typedef struct {
    bool refused;          /* the script is bad input, and the search holds nothing */
    const char *complaint; /* for standard error: why, or else why it ended early; or NULL */
    Strings states;        /* with --states, the lines to print */
} Replayed;

/* Fills in the search's findings, its coverage and search->replayed. */
Replayed lurch_replay(Search *search);

#endif
