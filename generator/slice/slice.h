/* Slices. A slice is the charts with some regions emptied, and the settings with only a few
 * requirements. Every run of the whole model looks, to those requirements, like a run of the slice.
 * So they hold if a proof of the slice finds no fault. docs/slices.md has the reasons. */
#ifndef SLICE_SLICE_H
#define SLICE_SLICE_H

#include "model/sliced.h"
#include "slice/depend.h"

typedef struct {
    const Dependencies *dependencies;
    Numbers claims; /* the requirements that it is for */
    bool *kept;     /* by Part.number */
} Slice;

typedef LIST(Slice) Slices;

/* These two need the lowering's knowledge of the whole model, which must be the one that was
 * lowered last, and has been pruned and observed. */

/* At most one slice for each requirement. It lowers nothing. */
Slices slices_plan(const Model *whole, const Settings *settings, bool even_if_small);
/* Cuts the charts down in place and lowers them, which spoils them and the whole model. So call it
 * in a process of its own. False if the slice turns out to prove nothing; it may also fail as bad
 * input then. */
bool slice_lower(Slice slice, const Settings *settings, SlicedModel *sliced);

#endif
