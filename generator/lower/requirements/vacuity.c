/* A requirement can pass for the wrong reason. A `leads-to` does if its left side never holds, or
 * only on runs that the assumptions rule out. And only `never` sees a state that one step both
 * enters and leaves, so `invariant !In('s')` passes although s is entered. Each such doubt becomes
 * a `reachable` claim with a `vacuous` fault, which the runtime reports if a proof never meets the
 * claim.
 *
 * These claims read only what the settings read already, so they tell no more states apart. A state
 * that only external events can leave is always seen, and gets no claim. */
#include "lower/requirements/vacuity.h"

#include "analyse/domain.h"
#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "lower/events/happening.h"
#include "lower/requirements/obligation.h"
#include "lower/structure/configuration.h"

static bool may_fire_within_a_step(const Instance *instance, const Transition *transition) {
    Events events = events_of_transition(instance, transition);
    EACH (event, events)
        if (event->type != EVENT_EXTERNAL)
            return true;
    return !transition->events.count;
}

static bool may_be_transient(const Instance *instance, const State *state) {
    if (instance->invoked_by)
        return true;
    EACH (transition, instance->chart->transitions)
        if (transition_may_exit(transition, state) && may_fire_within_a_step(instance, transition))
            return true;
    return false;
}

/* Returns the new claim's number, or NONE if the requirement has this one already. */
static int claim_add(int requirement, Expr *condition, Fault fault) {
    ModelClaim setting = pass.model->claims.items[requirement];
    int known = pass.model->faults.count;
    fault.rule = LURCH_VACUOUS;
    fault.at = setting.at;
    fault.breaks = requirement + 1;
    if (pass_fault(fault) != known)
        return NONE;
    PUSH(pass.model->claims, (ModelClaim){LURCH_CLAIM_REACHABLE, setting.at, .text = setting.text,
                                          condition, .fault = known});
    return pass.model->claims.count - 1;
}

/* ---- Triggers. */

static bool is_about_now(const Formula *formula) {
    FormulaKind kind = formula->kind;
    return kind == FORMULA_ATOM ||
           ((kind == FORMULA_NOT || kind == FORMULA_AND || kind == FORMULA_OR) &&
            is_about_now(formula->a) && (!formula->b || is_about_now(formula->b)));
}

/* For a formula that is_about_now. */
static Expr *formula_now(const Formula *formula, const Moment *moment) {
    if (formula->kind == FORMULA_ATOM)
        return setting_condition_at(formula->condition, moment);
    Expr *a = formula_now(formula->a, moment);
    return formula->kind == FORMULA_NOT   ? expr_not(a)
           : formula->kind == FORMULA_AND ? expr_and(a, formula_now(formula->b, moment))
                                          : expr_or(a, formula_now(formula->b, moment));
}

/* What must occur for the claim to ask anything, or NULL. In LTL that is the A of `G (A -> B)`. */
static const Formula *trigger_of(const Claim *claim) {
    const Formula *formula = claim->kind == LURCH_CLAIM_LTL ? claim->formula : NULL;
    if (formula && formula->kind == FORMULA_ALWAYS && formula->a->kind == FORMULA_IMPLIES)
        return is_about_now(formula->a->a) ? formula->a->a : NULL;
    Node *condition = claim->kind == LURCH_CLAIM_LEADS_TO ? claim->condition : claim->after;
    return condition ? formula_atom(condition) : NULL;
}

typedef struct {
    const Formula *formula;
    int claim;
} Trigger;

static void trigger_lower(Code *code, const Moment *moment, void *data) {
    const Trigger *trigger = data;
    Code reach = {0};
    code_mark(&reach, MARK_REACHED, trigger->claim);
    if (moment->kind == MOMENT_HAPPENING)
        code_when(code, formula_now(trigger->formula, moment), reach);
    if (moment->kind == MOMENT_STABLE)
        pass.model->claims.items[trigger->claim].condition = formula_now(trigger->formula, moment);
}

void vacuity_watch_trigger(const Claim *claim, int number) {
    const Formula *formula = trigger_of(claim);
    if (!formula)
        return;
    bool is_span = claim->kind == LURCH_CLAIM_NEVER;
    Fault fault = {.message = string_format(
                       "%s never holds%s: %s", is_span ? "what follows `after`" : "the left side",
                       claim->happenings.count ? "" : " in a stable state", claim->text),
                   .hint = is_span ? "the setting passes without its span ever opening"
                                   : "the setting passes without its right side being tested",
                   .state = NONE};
    Trigger *trigger = NEW(Trigger);
    *trigger = (Trigger){formula, claim_add(number, expr_integer(0), fault)};
    listener_add(claim->happenings, trigger_lower, trigger);
}

void vacuity_watch_premise(const Claim *claim, int number) {
    const Formula *trigger = trigger_of(claim);
    if (claim->kind != LURCH_CLAIM_LTL && claim->kind != LURCH_CLAIM_LEADS_TO &&
        claim->kind != LURCH_CLAIM_PROGRESS)
        return;
    Fault fault = {.message =
                       string_format("the assumptions leave no fair run%s: %s",
                                     trigger ? " that meets the left side" : "", claim->text),
                   .hint = "the setting passes because no run that could break it counts",
                   .state = NONE};
    int premised = claim_add(number, expr_integer(0), fault);
    premise_add(number,
                trigger ? formula_new(FORMULA_EVENTUALLY, trigger, NULL)
                        : formula_new(FORMULA_TRUE, NULL, NULL),
                pass.model->claims.items[premised].fault);
}

/* ---- Transient states. */

static void state_claim_add(int requirement, const char *name) {
    ModelClaim setting = pass.model->claims.items[requirement];
    Instance *instance;
    const State *state = setting_state_find(name, setting.at, &instance);
    if (state && !state_is_history(state) && may_be_transient(instance, state))
        claim_add(requirement, state_is_active(instance, state),
                  (Fault){.message = string_format("'%s' is entered but is never stable, so "
                                                   "this setting does not see it: %s",
                                                   name, setting.text),
                          .hint = string_format("In() is tested between steps; name a state in "
                                                "which the chart waits, or use Entered('%s') in a "
                                                "`never` or a `leads-to`",
                                                name),
                          .state = state_index(instance, state)});
}

/* Which value of a part of a condition could help to break the setting. */
typedef enum { IF_FALSE = -1, EITHER_WAY, IF_TRUE } Polarity;

typedef struct {
    int requirement;
    Polarity polarity;
} Visit;

/* A state that could only help the setting to hold, as in `invariant In('a') || In('b')`, hides
 * nothing by being transient. */
static void states_visit(Node *node, void *context) {
    Visit visit = *(Visit *)context;
    bool negates = node->kind == NODE_UNARY && node->op == OPERATOR_NOT;
    bool joins = node->kind == NODE_BINARY && (node->op == OPERATOR_AND || node->op == OPERATOR_OR);
    if (node->kind == NODE_IN_STATE && node_string(node->a) && visit.polarity != IF_FALSE)
        state_claim_add(visit.requirement, node_string(node->a));
    visit.polarity = negates ? -visit.polarity : joins ? visit.polarity : EITHER_WAY;
    node_each_child(node, states_visit, &visit);
}

/* Until and its kin are monotonic, so only these three operators bear on the polarity. */
static void formula_visit(const Formula *formula, Visit visit) {
    if (!formula)
        return;
    if (formula->condition)
        states_visit(formula->condition, &visit);
    if (formula->kind == FORMULA_IFF)
        visit.polarity = EITHER_WAY;
    formula_visit(formula->b, visit);
    if (formula->kind == FORMULA_NOT || formula->kind == FORMULA_IMPLIES)
        visit.polarity = -visit.polarity;
    formula_visit(formula->a, visit);
}

/* A requirement that names happenings may see a transient state at one of those. */
void vacuity_watch_states(void) {
    EACH (claim, pass.settings->claims) {
        if (pass.settings->semantics != SEMANTICS_SCXML || claim.happenings.count)
            continue;
        if (claim.kind == LURCH_CLAIM_INVARIANT)
            states_visit(claim.condition, &(Visit){claim_at, IF_FALSE});
        else if (claim.kind == LURCH_CLAIM_LTL)
            formula_visit(claim.formula, (Visit){claim_at, IF_FALSE});
        else
            formula_visit(trigger_of(&claim), (Visit){claim_at, IF_TRUE});
    }
}
