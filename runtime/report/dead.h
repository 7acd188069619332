/* The states that are never entered and the transitions that never fire, traced to root causes. */
#ifndef RUNTIME_DEAD_H
#define RUNTIME_DEAD_H

#include "report/entry.h"

/* Unless the coverage is `proved` to be all there is, only a transition that another is certain to
 * beat is dead. Marks the ignores that name a folded part. */
void lurch_dead_parts(Entries *entries, const LurchRun *coverage, bool proved, bool *used_ignores);

#endif
