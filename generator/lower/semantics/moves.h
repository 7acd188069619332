/* Each semantics, as the start, the moves and the microstep of the model. */
#ifndef LOWER_SEMANTICS_MOVES_H
#define LOWER_SEMANTICS_MOVES_H

#include "lower/structure/instance.h"

/* Each chart is a machine, and a step is one macrostep. */
void scxml_lower(void);
/* Each region is a machine, and in a step every machine that can move does. */
void sync_lower(Instance *instance);
/* Each region is a machine, and a step is one transition of one of them. */
void interleave_lower(Instance *instance);

#endif
