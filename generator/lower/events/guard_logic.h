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

/* The next four remember their answers by the list's address, so it must not change afterwards.
 * The first is false only if it is certain that no guard holds for any of those values. */
bool guards_may_hold(const Chart *chart, Transitions transitions, Suppositions supposed);
/* True only if all those values certainly make all the guards fail, with no error. */
bool guards_all_fail(const Chart *chart, Transitions transitions, Suppositions supposed);
/* True only if some of those values certainly make all the guards fail together. */
bool guards_can_all_fail(const Chart *chart, Transitions transitions, Suppositions supposed);
/* Whether one of the guards may hold for some values in `passing`, but for none in `failing`. */
bool guard_holds_only_for(const Chart *chart, Transitions transitions, Suppositions passing,
                          Suppositions failing);
/* True only if no values at all select the transition. If `prioritised`, that needs the earlier
 * ones of its state to fail. */
bool transition_is_impossible(const Chart *chart, const Transition *transition, bool prioritised);

#endif
