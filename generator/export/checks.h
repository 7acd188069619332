/* What lurch's runtime checks, as conditions on a stable state, for a target that has no runtime.
 */
#ifndef EXPORT_CHECKS_H
#define EXPORT_CHECKS_H

#include "model/model.h"

/* Not a fault of the chart: a path met a bound of the export, so the verdict is not lurch's. */
#define RULE_EXPORT_BOUND ((LurchRule)(LURCH_CUT + 1))

/* Fairness is owed to a machine, to the moves of no machine, and to the clock. */
typedef struct {
    const char *name;
    Expr *able; /* without an outside event */
    Numbers moves;
} ActorCheck;

/* It is broken if `met` never holds at or after `asked`, on a run that comes to where `stops`
 * holds, or on a fair run in which transitions fire without end. */
typedef struct {
    const char *name; /* an identifier */
    const char *comment;
    Expr *asked, *met, *stops;
    Expr *counts; /* at the stop, or somewhere in the cycle: no `ignore` applies */
} ObligationCheck;

typedef struct {
    Expr *can_move;
    Expr *must_move; /* to be stuck here is a deadlock, and no end, sink or ignored finding */
    LIST(ActorCheck) actors; /* those that can be able */
    LIST(ObligationCheck) obligations;
} Checks;

/* The model is sliced. The obligations are its `progress` and `leads-to` settings. */
Checks checks_make(const Model *model);
/* Adds the obligation of a chart to stop feeding itself. `fed` says that its last step did so, and
 * is needed only where other charts take events too. */
void checks_add_draining(Checks *checks, const Model *model, int take, Expr *fed);

/* An identifier such as `leads_to_2`, for the second setting of its kind. */
const char *claim_name(const Model *model, int claim);
/* Such as `queue_overflow`. */
const char *rule_identifier(LurchRule rule);

Expr *rule_is_ignored(const Model *model, LurchRule rule);
Expr *fault_is_ignored(const Model *model, const Fault *fault);

#endif
