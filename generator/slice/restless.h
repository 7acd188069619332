/* Which regions might keep time from passing. A slice for a requirement that something must come
 * has to keep those. */
#ifndef SLICE_RESTLESS_H
#define SLICE_RESTLESS_H

#include "slice/part.h"

/* The regions whose code might run for ever with no input and no delay. */
Parts restless_regions(const Partition *partition);

#endif
