#include "lower/requirements/requirement.h"

#include "data/escape.h"
#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "lower/requirements/monitor.h"
#include "lower/requirements/obligation.h"
#include "lower/requirements/vacuity.h"

#include <string.h>

static int claim_fault(int number, LurchRule rule, const char *message) {
    ModelClaim *claim = &pass.model->claims.items[number];
    claim->fault = pass_fault((Fault){
        .rule = rule, .at = claim->at, .message = message, .state = NONE, .breaks = number + 1});
    return claim->fault;
}

static bool has_assumptions(void) {
    EACH (claim, pass.settings->claims)
        if (claim.kind == LURCH_CLAIM_ASSUME)
            return true;
    return false;
}

static const Formula *eventually(const Formula *formula) {
    return formula_new(FORMULA_EVENTUALLY, formula, NULL);
}

static const Formula *stays_false(Node *condition) {
    return formula_new(FORMULA_ALWAYS, formula_new(FORMULA_NOT, formula_atom(condition), NULL),
                       NULL);
}

/* Whether a run can go on for ever with no time passing, and be no livelock. */
static bool time_may_stand_still(void) {
    EACH (reply, pass.settings->replies)
        if (reply.limit.text && reply.limit.milliseconds == 0)
            return true;
    return charts.instances.count > 1 || pass.settings->semantics != SEMANTICS_SCXML;
}

/* A missed deadline is a fault at once. Under assumptions it is left to an obligation, which also
 * shows that the run counts. So is a run that never answers, but on which no time passes. */
static void leads_to_lower(const Claim *claim, int number) {
    const Formula *unanswered = eventually(
        formula_new(FORMULA_AND, formula_atom(claim->condition), stays_false(claim->response)));
    const char *late = string_format("the deadline passes: %s", claim->text);
    int fault = claim_fault(number, LURCH_LEADS_TO, claim->limit.text ? late : claim->text);
    bool assumes = has_assumptions();
    Expr *overdue =
        claim->limit.text ? deadline_monitor_add(claim, number, assumes ? NONE : fault) : NULL;
    if (overdue && assumes)
        obligation_add(number, unanswered, overdue);
    else if (!overdue || time_may_stand_still())
        obligation_add(number, unanswered, NULL);
}

static void claim_begin(const Claim *claim, int number) {
    switch (claim->kind) {
    case LURCH_CLAIM_NEVER:
        never_monitor_add(
            claim, number,
            claim_fault(number, LURCH_NEVER, string_format("a run breaks: never %s", claim->text)));
        break;
    case LURCH_CLAIM_LEADS_TO: leads_to_lower(claim, number); break;
    case LURCH_CLAIM_PROGRESS:
        claim_fault(number, LURCH_NO_PROGRESS, claim->text);
        obligation_add(number, eventually(stays_false(claim->condition)), NULL);
        break;
    case LURCH_CLAIM_LTL:
        claim_fault(number, LURCH_LTL, claim->text);
        obligation_add(number, formula_new(FORMULA_NOT, claim->formula, NULL), NULL);
        break;
    case LURCH_CLAIM_RECOVERABLE:
        claim_fault(number, LURCH_UNRECOVERABLE,
                    string_format("from here on, no run reaches: %s", claim->text));
        break;
    case LURCH_CLAIM_REACHABLE: goal_monitor_add(claim, number); break;
    case LURCH_CLAIM_INVARIANT:
    case LURCH_CLAIM_RANGE:
    case LURCH_CLAIM_END:
    case LURCH_CLAIM_ASSUME: break;
    }
}

void requirements_begin(void) {
    const Settings *settings = pass.settings;
    pass.model->fairness = settings->fairness;
    EACH (claim, settings->claims)
        PUSH(pass.model->claims, (ModelClaim){claim.kind, claim.at, claim.label, claim.keyword,
                                              claim.text, expr_integer(0), .fault = NONE});
    for (int number = 0; number < settings->claims.count; number++) {
        claim_begin(&settings->claims.items[number], number);
        vacuity_watch_trigger(&settings->claims.items[number], number);
    }
    for (int number = 0; has_assumptions() && number < settings->claims.count; number++)
        vacuity_watch_premise(&settings->claims.items[number], number);
}

void requirements_end(void) {
    EACH (claim, pass.settings->claims) {
        ModelClaim *lowered = &pass.model->claims.items[claim_at];
        if (claim.condition)
            lowered->condition = expr_or(lowered->condition, setting_condition(claim.condition));
        if (claim.response)
            lowered->response = setting_condition(claim.response);
        if (claim.kind == LURCH_CLAIM_INVARIANT)
            claim_fault(claim_at, LURCH_INVARIANT, string_format("%s is false", claim.text));
        /* Nothing else may read an assumption, but its mistakes are still reported. */
        Nodes atoms =
            claim.kind == LURCH_CLAIM_ASSUME ? formula_conditions(claim.formula) : (Nodes){0};
        EACH (atom, atoms)
            (void)setting_condition(atom);
    }
    listeners_end_steps();
    goal_monitors_end();
}

static bool may_be_called_indirectly(const char *name) {
    EACH (instance, charts.instances) {
        const ChartNames *uses = &instance->datamodel->uses;
        if (uses->computes_callee || map_get(&uses->valued, name))
            return true;
    }
    return false;
}

/* Why the model may lack some of the moments of these happenings, or NULL. */
static const char *doubt_find(Happenings happenings) {
    EACH (happening, happenings) {
        const char *last_part = strrchr(happening.name, '.');
        const char *name = last_part ? last_part + 1 : happening.name;
        if (happening.kind == HAPPENING_CALLED && escape_may_call(name))
            return string_format("code that lurch cannot follow may call '%s'", happening.name);
        if (happening.kind == HAPPENING_CALLED && may_be_called_indirectly(name))
            return string_format("'%s' may be called by another name", happening.name);
    }
    return NULL;
}

/* Says what keeps each requirement from being proved. A payload or a name that is not tried may
 * reach no new state and still be dropped, which a happening or a promise would notice. */
static void doubts_describe(void) {
    Model *model = pass.model;
    const char *shared = NULL, *odd = "an input may have a payload or a name that is not tried";
    EACH (reply, pass.settings->replies)
        shared = shared ? shared : doubt_find((Happenings){&reply.request, 1, 1});
    EACH (claim, pass.settings->claims)
        if (claim.kind == LURCH_CLAIM_ASSUME && !shared)
            shared = doubt_find(claim.happenings);
    EACH (claim, pass.settings->claims) {
        const char *doubt = shared ? shared : doubt_find(claim.happenings);
        bool sees_drops = claim.happenings.count || model->promises.count;
        model->claims.items[claim_at].doubt =
            !doubt && model->has_odd_inputs && sees_drops ? odd : doubt;
    }
}

void requirements_describe(void) {
    EACH (claim, pass.settings->claims)
        EACH (happening, claim.happenings)
            happening_check_name(&happening);
    EACH (reply, pass.settings->replies)
        happening_check_name(&reply.request);
    doubts_describe();
    obligations_translate();
}
