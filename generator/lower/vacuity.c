/* Settings are tested between steps, so they never see a state that one step both enters and
 * leaves. `invariant !In('s')` then passes although s is entered, and a `leads-to` passes if its
 * left side never holds. Each such doubt becomes a `reachable` claim with a `vacuous` fault, which
 * the runtime reports if a proof never meets the claim.
 *
 * These claims read only what the settings read already, so they tell no more states apart. A state
 * that only external events can leave is always seen, and gets no claim. */
#include "lower/vacuity.h"

#include "analyse/domain.h"
#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "lower/events/event.h"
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

static void claim_add(const ModelClaim *setting, Expr *condition, Fault fault) {
    int known = pass.model->faults.count;
    fault.rule = LURCH_VACUOUS;
    fault.at = setting->at;
    if (pass_fault(fault) == known)
        PUSH(pass.model->claims, (ModelClaim){.kind = LURCH_CLAIM_REACHABLE,
                                              .at = setting->at,
                                              .text = setting->text,
                                              .condition = condition,
                                              .fault = known});
}

static void state_claim_add(const ModelClaim *setting, const char *name) {
    Instance *instance;
    const State *state = setting_state_find(name, setting->at, &instance);
    if (state && !state_is_history(state) && may_be_transient(instance, state))
        claim_add(setting, state_is_active(instance, state),
                  (Fault){.message = string_format("'%s' is entered but is never stable, so "
                                                   "this setting does not see it: %s",
                                                   name, setting->text),
                          .hint = "settings are tested between steps; name a state in which "
                                  "the chart waits, or a variable that this one sets",
                          .state = state_index(instance, state)});
}

/* Which value of a part of a condition could help to break the setting. */
typedef enum { IF_FALSE = -1, EITHER_WAY, IF_TRUE } Polarity;

typedef struct {
    const ModelClaim *setting;
    Polarity polarity;
} Visit;

/* A state that could only help the setting to hold, as in `invariant In('a') || In('b')`, hides
 * nothing by being transient. */
static void states_visit(Node *node, void *context) {
    Visit visit = *(Visit *)context;
    bool negates = node->kind == NODE_UNARY && node->op == OPERATOR_NOT;
    bool joins = node->kind == NODE_BINARY && (node->op == OPERATOR_AND || node->op == OPERATOR_OR);
    if (node->kind == NODE_IN_STATE && node_string(node->a) && visit.polarity != IF_FALSE)
        state_claim_add(visit.setting, node_string(node->a));
    visit.polarity = negates ? -visit.polarity : joins ? visit.polarity : EITHER_WAY;
    node_each_child(node, states_visit, &visit);
}

void vacuity_claims_add(void) {
    EACH (claim, pass.settings->claims) {
        ModelClaim setting = pass.model->claims.items[claim_at];
        bool leads_to = claim.kind == CLAIM_LEADS_TO;
        if ((leads_to || claim.kind == CLAIM_INVARIANT) &&
            pass.settings->semantics == SEMANTICS_SCXML)
            states_visit(claim.condition, &(Visit){&setting, leads_to ? IF_TRUE : IF_FALSE});
        if (leads_to)
            claim_add(&setting, setting.condition,
                      (Fault){.message = string_format(
                                  "the left side never holds in a stable state: %s", claim.text),
                              .hint = "the setting passes without its right side being tested",
                              .state = NONE});
    }
}
