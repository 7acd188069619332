/* Which of the events that transitions await come from outside: those that a chart cannot reach a
 * <raise> or <send> of without first getting them. Reach is estimated without guards. */
#ifndef LOWER_EVENTS_INFER_H
#define LOWER_EVENTS_INFER_H

#include "base/map.h"

#include <stdbool.h>

/* Adds the inputs that the deliveries known so far call for. One that was added before and is now
 * seen to be made inside goes in `retracted`, which is never added again, and then this returns
 * false: all that was learned with it must be forgotten. */
bool inputs_infer(Map *retracted);

#endif
