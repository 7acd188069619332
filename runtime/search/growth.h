/* Finds why a model does not clump. */
#ifndef RUNTIME_GROWTH_H
#define RUNTIME_GROWTH_H

#include "findings/chart.h"

/* How one variable that tells states apart has varied in some random walks. */
typedef struct {
    int variable;
    int values;       /* about how many different ones it had; an array counts as a whole */
    double low, high; /* in short walks */
    bool grows;       /* it ranges much further in a long walk */
} Spread;
typedef LIST(Spread) Spreads;

/* Those that vary at all, with the most values first. Past the deadline, it gives what it has seen
 * so far. */
Spreads lurch_spreads_find(const LurchModel *model, double deadline);

#endif
