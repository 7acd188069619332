/* The search for a deadlock that still has moves, as code in the model itself.
 *
 * SPIN sees one run at a time, and a deadlock is a fact about all the runs from a state. So one
 * step tries every move and choice in turn, from each hidden state that they lead to. If one of
 * them changes something, the step ends there, in a state that an ordinary run reaches too. */
#ifndef EXPORT_PROBE_H
#define EXPORT_PROBE_H

#include "export/flatten.h"

/* Appends flat code. `settle` finishes a step, and is not flat. The variables that it adds and
 * leaves unobserved must be kept out of the stored state. */
void probe_flatten(Flattener *flattener, Code *flat, Code settle, int deadlock);

#endif
