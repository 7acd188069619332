/* The *probe* is a search for a deadlock that still has moves, written as code in the model itself.
 * Users know it by that name, from `spin -DNO_PROBE`.
 *
 * Such a deadlock is a fact about all the runs from a state: none of them changes the chart's
 * states or data, or acts on the host. SPIN follows one run at a time, so one extra step tries them
 * all. If one of them changes something, the step ends there, in a state that an ordinary run
 * reaches too. So the probe adds no states. */
#ifndef EXPORT_PROBE_H
#define EXPORT_PROBE_H

#include "export/flatten.h"

/* Appends the probe as flat code, which reports the fault `deadlock`. `settle` runs the microsteps
 * of a step, and is not flat. The variables that this adds with `observed` false must be kept out
 * of the stored state. */
void probe_flatten(Flattener *flattener, Code *flat, Code settle, int deadlock);

#endif
