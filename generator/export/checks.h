/* What lurch's runtime checks, as conditions on a stable state, for a target that has no runtime.
 * model/liveness.h defines the terms, and this spells them out over the guards of the moves. */
#ifndef EXPORT_CHECKS_H
#define EXPORT_CHECKS_H

#include "model/model.h"

/* Not a fault of the chart: a path met a bound of the export, so the verdict is not lurch's. */
#define RULE_EXPORT_BOUND ((LurchRule)(LURCH_CUT + 1))

typedef struct {
    Actor actor;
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
    Expr *may_rest, *any_able;
    Expr **idles;            /* for each move: it may do nothing; 0 unless cycles matter */
    LIST(ActorCheck) actors; /* without the promises, and those that are never able */
    /* The model's obligations go to export/observer.h, and not into the list below, unless each is
     * a `progress` or `leads-to` over stable states and the fairness is plain and weak. */
    bool needs_observer;
    LIST(ObligationCheck) obligations;
} Checks;

/* The model is sliced, so its guards include Model.admits. `fired` is Slice.fired. */
Checks checks_make(const Model *model, const Variable *fired);
/* Adds the obligation of a chart to stop sending events to itself, which is how a target finds that
 * kind of livelock. `take` is the chart's move. `self_sent` says that its last step sent to itself,
 * and is needed only where other charts take events too. */
void checks_add_self_send(Checks *checks, const Model *model, int take, Expr *self_sent);

/* Whether a run can stop here, in a way that may break the obligation. */
Expr *obligation_may_stop(const Checks *checks, const Obligation *obligation);

/* An identifier such as `leads_to_2`, for the second setting of its kind. */
const char *claim_name(const Model *model, int claim);
const char *claim_comment(const ModelClaim *claim);
/* Such as `queue_overflow`. */
const char *rule_identifier(LurchRule rule);
/* Whether a monitor may raise the claim's fault, after which the path goes on. */
bool claim_has_monitor(const Model *model, const ModelClaim *claim);
/* The identifier of its rule, or for a monitor's one such as `never_2` or `leads_to_1_within`. */
const char *fault_identifier(const Model *model, const Fault *fault);

/* The states in which an `ignore` setting accepts a finding. */
Expr *rule_is_ignored(const Model *model, LurchRule rule);
Expr *fault_is_ignored(const Model *model, const Fault *fault);
Expr *obligation_is_ignored(const Model *model, const Obligation *obligation);
/* Appends the fault. Where it is ignored, the fault `cut` ends the path in its place, or nothing
 * happens if the path would have gone on anyway. */
void code_fault_unless_ignored(Code *code, const Model *model, int fault, int cut);

/* Appends a choice of the export's own, which no trace of lurch shows. */
Stmt *code_choose_freely(Code *code, Model *model, Variable *variable, const char *text, int count);

#endif
