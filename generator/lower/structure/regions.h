/* The machines of `sync` and `interleave`. They are the regions of the <parallel> that holds the
 * whole chart, and if there is none, the chart is the only machine. */
#ifndef LOWER_STRUCTURE_REGIONS_H
#define LOWER_STRUCTURE_REGIONS_H

#include "read/chart.h"

/* The one child of the root, final states aside, if it is a <parallel>. Otherwise NULL. */
const State *top_parallel(const Chart *chart);
/* The number of the machine that the state belongs to. */
int region_of_state(const Chart *chart, const State *state);
/* Fails on a part of the chart that these semantics cannot express. */
void regions_check(const Chart *chart);

#endif
