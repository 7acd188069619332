/* How many events one microstep of a chart can make, so that its queues have room for them. */
#ifndef ANALYSE_BURST_H
#define ANALYSE_BURST_H

#include "read/chart.h"

typedef struct {
    int raised, sent, armed; /* to the internal queue, to an external one, and with a delay */
} Burst;

/* An upper estimate, which takes a <foreach> over anything but a literal to run 16 times. */
Burst burst_estimate(const Chart *chart);

#endif
