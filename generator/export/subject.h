/* A model made ready for another checker, with what can be known of it beforehand. */
#ifndef EXPORT_SUBJECT_H
#define EXPORT_SUBJECT_H

#include "export/checks.h"
#include "export/refusal.h"
#include "export/slice.h"
#include "export/symbolic.h"

typedef struct {
    Model *model;
    Target target;
    Flags flags;
    Checks checks;

    /* With `started`, the first step has one outcome and no fault, so the export begins after it.
     */
    bool started;
    int64_t *initial; /* for each cell of `run` */
    Symbolic *run;    /* a cell that can change holds a read of itself, and any other a constant */

    bool *changes; /* for each move: it is certain to rule out a deadlock */
    bool may_idle; /* a deadlock may have moves */
} Subject;

/* Slices the model. Refuses one that needs a number that is not an integer. */
Subject *subject_make(Model *model, const char *language);

#endif
