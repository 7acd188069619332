/* Which parts can bear on which. docs/slices.md lists the rules. */
#ifndef SLICE_DEPEND_H
#define SLICE_DEPEND_H

#include "read/settings.h"
#include "slice/part.h"

/* A happening that some requirement names, which may add an input for all the others. */
typedef struct {
    Happening happening;
    Part *part;
} Naming;

/* The parts of the charts, and those of the settings in the order of their lists. */
typedef struct {
    Partition partition;
    Parts claims, inputs, replies, fairs;
    LIST(Naming) namings;
    Parts *influences; /* by Part.number: those that bear on it directly, once they are known */
    bool *is_known;
    Parts restless;
    bool knows_restless;
} Dependencies;

/* For the charts that were lowered last. */
Dependencies *dependencies_find(const Settings *settings);

/* By Part.number, whether a slice for the claim must keep the part. */
bool *parts_needed(Dependencies *dependencies, const Settings *settings, int claim);
/* Whether all the regions that bear directly on the claim are `kept`. It is quick, and a slice that
 * fails it cannot serve the claim. */
bool claim_may_fit(Dependencies *dependencies, int claim, const bool *kept);

/* The variable that a `range` is about, if the chart has it; or NULL. */
const Slot *range_variable(const Instance *instance, const RangeSetting *range);

#endif
