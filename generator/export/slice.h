#ifndef EXPORT_SLICE_H
#define EXPORT_SLICE_H

#include "model/model.h"

/* The scratch variables that take the place of marks, or NULL where no code sets them. */
typedef struct {
    Variable *acted; /* also set by a write to unobserved data, which rules out a deadlock too */
    Variable *self_sent;
    Variable *fired; /* only where a setting is about cycles */
    bool cycles_matter;
} Flags;

/* Leaves only what bears on a verdict. Out go unobserved data and the code that serves it, marks,
 * warnings, and the moves of replays. A fault that `ignore` accepts becomes a cut. Each guard
 * comes to include Model.quiet where it needs it. */
Flags model_slice(Model *model);

#endif
