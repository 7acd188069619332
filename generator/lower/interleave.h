/* The moves of `semantics interleave`: one for each transition, and each input that it awaits. */
#ifndef LOWER_INTERLEAVE_H
#define LOWER_INTERLEAVE_H

#include "lower/instance.h"

void interleave_lower(Instance *instance);

#endif
