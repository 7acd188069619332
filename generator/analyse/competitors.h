/* Which transitions can keep another from firing. */
#ifndef ANALYSE_COMPETITORS_H
#define ANALYSE_COMPETITORS_H

#include "read/chart.h"

typedef struct {
    const Transition *transition;
    bool preempts; /* it is in another region and wins a conflict; else it is selected first */
    bool certain;  /* it wins whenever the other could have been selected */
} Competitor;

typedef LIST(Competitor) Competitors;

/* For each transition of the chart, by its number, the few transitions that are most likely to keep
 * it from firing, best first. */
Competitors *competitors_find(const Chart *chart);

#endif
