/* What the loader supplies to a model that TinyCC compiled; see lurch_quick.h. */
#ifndef LOADER_STRIDE_H
#define LOADER_STRIDE_H

#include "lurch_library.h"

/* Gives `model`, which is a copy of `loaded`, the stride that it lacks. */
void lurch_stride_supply(LurchModel *model, const LurchModel *loaded);

int lurch_lowest_bit(uint64_t word);

#endif
