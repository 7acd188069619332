/* Infers which of the events that transitions await come from outside. */
#ifndef LOWER_EVENTS_INFER_H
#define LOWER_EVENTS_INFER_H

#include "base/map.h"

#include <stdbool.h>

/* Adds the inputs that are needed, given the deliveries known so far. It may find that an earlier
 * call added one that the charts can make themselves. Then it puts that in `retracted`, so that it
 * is not added again, and returns false: the passes must restart, to forget what that input taught
 * them. */
bool inputs_infer(Map *retracted);

#endif
