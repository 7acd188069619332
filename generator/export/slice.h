/* The slice of a model: only the parts that bear on a verdict. */
#ifndef EXPORT_SLICE_H
#define EXPORT_SLICE_H

#include "model/model.h"

/* What slicing adds to the model. Another checker has no marks, so the ones that it needs become
 * scratch variables that are set to 1. Each of those is NULL if no code sets it. */
typedef struct {
    /* The step acted on the host or wrote unobserved data, either of which rules out a deadlock. */
    Variable *acted;
    Variable *self_sent;
    Variable *fired;    /* is kept only if cycles matter */
    bool cycles_matter; /* the model has obligations */
    int ignored_cut;    /* the fault that ends a path in place of one that `ignore` accepts */
} Slice;

/* Removes unobserved data and the code that serves it, warnings, the moves that only replays take,
 * and all marks but those that export/observer.h replaces. Each guard comes to include Model.admits
 * if it needs it. The model has been observed, and has not been split. */
Slice model_slice(Model *model);

#endif
