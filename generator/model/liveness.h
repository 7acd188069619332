/* Fairness and acceptance: which runs of a model count, and which of those are faults. This is the
 * one definition, from which every back end takes its own form. All conditions are about a stable
 * state.
 *
 * An *actor* is *able* in a state if its `pending` holds, or if one of its moves is enabled, needs
 * no outside event and does something. It is *served* by such a move, or by a MARK_SERVED. Under
 * weak fairness an actor that stays able for ever is served for ever, and under strong fairness so
 * is one that is able again and again. A run *stops* in a state where no actor is able.
 *
 * A step gives an obligation a letter for each of its happenings, and then one for the stable
 * state, unless the step did nothing: no transition fired, no promise was kept, no such happening
 * occurred, and the letter is as before but for its unwatched atoms. The obligation is broken by a
 * fair run on which its automaton accepts, and by one that stops, if the automaton accepts the last
 * letter repeated. */
#ifndef MODEL_LIVENESS_H
#define MODEL_LIVENESS_H

#include "model/model.h"

typedef struct {
    /* The model's promises, each machine, the system for moves of no machine, and the clock. */
    LIST(Actor) actors;
    int *actor_of_move;

    /* Being stuck is no fault where the system has finished or an `end` setting holds. */
    Expr *may_rest;
    /* Elsewhere it is a deadlock if some active chart state has a way out, and else only a sink. A
     * way out is a transition that has a target, and is not just for errors. */
    bool *has_way_out; /* for each chart state */
    Expr *any_way_out; /* one of those states is active */
} Liveness;

/* It does not change the model, which may be whole or sliced. */
Liveness model_liveness(const Model *model);

/* The letter in which bit i is the truth of atom i. */
Expr *letter_of(Exprs atoms);
/* Whether a run that stops with the automaton in this state breaks the obligation. */
Expr *obligation_breaks_on_stop(const Liveness *liveness, const Obligation *obligation, int state);

#endif
