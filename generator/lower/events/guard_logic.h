/* What guards can give for any values of what they read, judged from their text alone. */
#ifndef LOWER_EVENTS_GUARD_LOGIC_H
#define LOWER_EVENTS_GUARD_LOGIC_H

#include "data/specimen.h"
#include "read/chart.h"

/* The values that a location, such as `_event.data.speed`, is taken to have. A location that has no
 * Supposition may have any. */
typedef struct {
    const char *path;
    Specimens values;
    bool may_throw; /* reading it may also raise an error, as its owner is missing */
} Supposition;

typedef LIST(Supposition) Suppositions;

/* Such as `a.b`, or NULL unless the node is a name followed by constant keys. */
const char *node_path(const Node *node);

/* Each is false only if that is certain, for all those values. */
bool guard_may_hold(const Chart *chart, const Transition *transition, Suppositions supposed);
bool guard_may_throw(const Chart *chart, const Transition *transition, Suppositions supposed);
/* True only if some of those values certainly make all the guards fail together. */
bool guards_can_all_fail(const Chart *chart, Transitions transitions, Suppositions supposed);
/* True only if no values at all select the transition. If `prioritised`, that needs the earlier
 * ones of its state to fail. */
bool transition_is_impossible(const Chart *chart, const Transition *transition, bool prioritised);

#endif
