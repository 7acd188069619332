/* Fairness and acceptance: which runs of a model count, and which of those are faults. This is the
 * one definition, from which every back end takes its own form. All conditions are about a stable
 * state.
 *
 * Each move belongs to an *actor*. An actor is *able* in a state if its `pending` holds, or if one
 * of its moves is enabled and needs no outside event. An endless run is *fair* if transitions fire
 * in it without end, and each actor that stays able for ever also moves for ever (weak fairness).
 *
 * An *obligation* arises in each state where `asked` holds, and is discharged in that state or a
 * later one where `met` holds. It is broken by a fair run that never discharges it, and by a run
 * that stops before doing so. */
#ifndef MODEL_LIVENESS_H
#define MODEL_LIVENESS_H

#include "model/model.h"

typedef struct {
    const char *name;
    Expr *pending; /* makes it able with no enabled move: the clock, while a timer runs */
} Actor;

typedef struct {
    int claim;      /* the `progress` or `leads-to` setting */
    LurchRule rule; /* of the finding when it is broken */
    Expr *asked, *met;
    /* Whether a run may wait for an outside event. If so, it has stopped only where no move at all
     * is enabled. If not, it has stopped wherever no actor is able. */
    bool may_wait;
    Expr *may_stop; /* a run that stops where this holds does not break it */
} Obligation;

typedef struct {
    LIST(Actor) actors; /* each machine, then the system for moves of no machine, then the clock */
    int *actor_of_move;
    LIST(Obligation) obligations; /* in the order of their claims */

    /* Being stuck is no fault where the system has finished or an `end` setting holds. */
    Expr *may_rest;
    /* Elsewhere it is a deadlock if some active chart state has a way out, and else only a sink. A
     * way out is a transition that has a target, and is not just for errors. */
    bool *has_way_out; /* for each chart state */
    Expr *any_way_out; /* one of those states is active */
} Liveness;

/* It does not change the model, which may be whole or sliced. */
Liveness model_liveness(const Model *model);

#endif
