/* Names that look like slips of the finger. */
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

/* The declared name that an undeclared one is a slip of, or NULL. */
const char *typo_of(const char *name, Names declared);

#endif
