/* The code of the one Promela process: the model's steps, with what lurch's runtime would check. */
#ifndef EXPORT_PROMELA_PROGRAM_H
#define EXPORT_PROMELA_PROGRAM_H

#include "export/flatten.h"
#include "export/promela_fairness.h"

extern const Logic SPIN_LOGIC;

/* One lap of the process runs one of `start`, `moves`, `probe` and `stuck`, and then `ending`,
 * `monitor` and `clearing`. All of those are flat. */
typedef struct {
    Model *model;
    Task *task;
    Flattener *flattener;

    Code choice; /* Observer.choice, which comes before `start` if claims are checked */
    Code start;  /* is empty if Task.started */
    Code *moves; /* without their guards */
    Code probe;
    Expr *probe_guard; /* NULL if there is no probe */
    Code stuck;        /* runs when no move is enabled */
    Code ending;       /* the microsteps and the invariants, if `shares_ending` */
    Code monitor;      /* keeps track of fairness, for the never claims */
    Code clearing;     /* resets the ROLE_STEP variables, once `monitor` has read them */

    Code settle, invariants; /* parts of the above, and not flat */
    bool shares_ending;      /* if not, there are no microsteps and each move tests invariants */
    /* A step that keeps guessing pauses, so that SPIN can store it. This is false in a pause. */
    Expr *settled;

    /* Stays set if an invariant ends the path. Unlike another fault, that leaves a stable state,
     * which still counts for `reachable`. */
    Variable *checking_invariants;
    Fairness fairness;

    int first_own_variable; /* those from here on were added by the export, and have no cells */
    int first_probe_variable;
} Program;

/* It changes the model, and fails on what Promela cannot express. */
Program program_make(Model *model);

/* No fault has ended the path, no step has paused, and the run has not halted. */
Expr *program_is_running(const Program *program);

#endif
