/* The states that are never entered and the transitions that never fire, traced to root causes. */
#ifndef RUNTIME_DEAD_H
#define RUNTIME_DEAD_H

#include "core/findings.h"

/* `coverage` must be that of a complete search. Marks the ignores that name a folded part. */
void lurch_dead_parts(Findings *findings, const LurchRun *coverage, bool *used_ignores);

#endif
