/* Which transitions can keep another from firing. */
#ifndef ANALYSE_RIVALS_H
#define ANALYSE_RIVALS_H

#include "read/chart.h"

typedef struct {
    const Transition *transition;
    bool preempts; /* it wins a conflict from another region, rather than being selected first */
    bool certain;  /* it wins whenever the other could have been selected */
} Rival;

typedef LIST(Rival) Rivals;

/* For each transition of the chart, by number: its likeliest few rivals, best first. */
Rivals *rivals_find(const Chart *chart);

#endif
