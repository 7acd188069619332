/* Misspelt names of events and variables. */
#ifndef ANALYSE_TYPOS_H
#define ANALYSE_TYPOS_H

#include "read/chart.h"

typedef struct {
    Location at;
    const Chart *chart;
    const State *state;
    const char *event, *meant;
    const char *message;
} EventTypo;

typedef LIST(EventTypo) EventTypos;

/* The `event-typo` findings of a system, one for each pair of names. */
EventTypos typos_find_events(Charts charts);

/* The declared name that is one edit away from `name`, or NULL. Short names and edits of digits do
 * not count. */
const char *typo_of(const char *name, Names declared);

#endif
