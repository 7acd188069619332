/* The step of `semantics sync`, which is the inner loop of LURCH: every machine that has an enabled
 * transition picks one, and the picks run in any order. */
#ifndef LOWER_SYNC_H
#define LOWER_SYNC_H

#include "lower/instance.h"

void sync_lower(Instance *instance);

#endif
