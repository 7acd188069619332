/* The code of the one Promela process: the model's steps, with what lurch's runtime would check. */
#ifndef EXPORT_PROMELA_PROGRAM_H
#define EXPORT_PROMELA_PROGRAM_H

#include "export/flatten.h"

/* All its code is flat, but for `settle` and `invariants`. */
typedef struct {
    Model *model;
    Subject *subject;
    Flattener *flattener;
    Code settle, invariants;
    bool shares_ending;
    Expr *settled;   /* false where a step has paused */
    Variable *mover; /* the actor that moves, from 1 */
    Variable *turn, *lapped;
    Variable *judging; /* stays set if an invariant ends the path, in a state that is still whole */
    Code start, *moves, ending, monitor, clearing, stuck, probe;
    Expr *probe_guard;
    int first_own_variable; /* those from here on were added by the export, and have no cells */
    int first_probe_variable;
} Program;

/* It changes the model, and fails on what Promela cannot express. */
Program program_make(Model *model);

/* No fault has ended the path, and no step has paused. */
Expr *program_is_running(const Program *program);

#endif
