/* How many events one microstep of a chart can make, so that its queues have room for them. */
#ifndef ANALYSE_BURST_H
#define ANALYSE_BURST_H

#include "read/chart.h"

typedef struct {
    int raised; /* into the internal queue */
    int sent;   /* into an external queue, with no delay */
    int armed;  /* with a delay */
} Burst;

/* An upper estimate. It assumes that a <foreach> over an array of unknown length runs 16 times. */
Burst burst_estimate(const Chart *chart);

#endif
