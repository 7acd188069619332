/* What lurch's runtime checks, as conditions on a stable state, for a target that has no runtime.
 * model/liveness.h defines the terms, and this spells them out over the guards of the moves. */
#ifndef EXPORT_CHECKS_H
#define EXPORT_CHECKS_H

#include "model/model.h"

/* Not a fault of the chart: a path met a bound of the export, so the verdict is not lurch's. */
#define RULE_EXPORT_BOUND ((LurchRule)(LURCH_CUT + 1))

typedef struct {
    const char *name;
    Expr *able;
    Numbers moves;
} ActorCheck;

/* It is broken if `met` never holds at or after `asked`, on a run that is fair or that comes to a
 * state where `stops` holds. */
typedef struct {
    const char *name; /* an identifier */
    const char *comment;
    Expr *asked, *met, *stops;
    /* It is reported only if this holds at the stop, or somewhere in the cycle. */
    Expr *not_ignored;
} ObligationCheck;

typedef struct {
    Expr *can_move;
    Expr *must_move; /* being stuck here is a deadlock: it is no end or sink, and is not ignored */
    LIST(ActorCheck) actors; /* without those that are never able */
    LIST(ObligationCheck) obligations;
} Checks;

/* The model is sliced, so its guards include Model.admits. */
Checks checks_make(const Model *model);
/* Adds the obligation of a chart to stop sending events to itself, which is how a target finds that
 * kind of livelock. `take` is the chart's move. `self_sent` says that its last step sent to itself,
 * and is needed only where other charts take events too. */
void checks_add_self_send(Checks *checks, const Model *model, int take, Expr *self_sent);

/* An identifier such as `leads_to_2`, for the second setting of its kind. */
const char *claim_name(const Model *model, int claim);
/* Such as `queue_overflow`. */
const char *rule_identifier(LurchRule rule);

/* The states in which an `ignore` setting accepts a finding. */
Expr *rule_is_ignored(const Model *model, LurchRule rule);
Expr *fault_is_ignored(const Model *model, const Fault *fault);
/* Appends the fault. Where it is ignored, the fault `cut` ends the path in its place, or nothing
 * happens if the path would have gone on anyway. */
void code_fault_unless_ignored(Code *code, const Model *model, int fault, int cut);

#endif
