/* Turns what a search found into a report. It runs each finding's path once more to tell it in the
 * chart's names, adds the findings that have no path, sets apart those that are ignored, and drops
 * those that follow from others. */
#ifndef RUNTIME_EXPLAIN_H
#define RUNTIME_EXPLAIN_H

#include "report/baseline.h"
#include "slices/slices.h"

/* `sliced` has a record for each claim, or is NULL. `baseline` may be NULL too. */
Report lurch_explain(Search *search, const Sliced *sliced, const Baseline *baseline);

/* The requirements that the search neither proves nor has a path for. */
Numbers lurch_requirements_open(const Search *search);

/* Why the checker has no lanes, with the place in the chart. */
const char *lurch_lanes_obstacle(const LurchModel *model);

#endif
