/* The domain is found as in Appendix D of the standard: it is the nearest compound state above the
 * source that holds all the targets. A transition exits the active states inside its domain. It
 * enters its targets, their ancestors inside the domain, the other regions of any <parallel> among
 * those, and the default children of each. */
#include "analyse/domain.h"

bool states_inside(States states, const State *ancestor, const State *except) {
    EACH (state, states)
        if (state != except && !state_inside(state, ancestor))
            return false;
    return true;
}

const State *transition_lowest_domain(const Transition *transition) {
    const State *source = transition->source;
    return transition->internal && source->kind == STATE_COMPOUND ? source : source->parent;
}

const State *transition_domain(const Transition *transition) {
    const State *domain = transition_lowest_domain(transition);
    if (!transition->targets.count)
        return NULL;
    while (domain->kind != STATE_COMPOUND || !states_inside(transition->targets, domain, NULL))
        domain = domain->parent;
    return domain;
}

bool transition_may_exit(const Transition *transition, const State *state) {
    const State *domain = transition_domain(transition);
    if (!domain || !state_inside(state, domain))
        return false;
    const State *common = common_ancestor(transition->source, state);
    return common == state || common == transition->source || common->kind == STATE_PARALLEL;
}

static bool may_lead_to(const State *target, const State *state) {
    if (state_is_history(target))
        return state_inside(state, target->parent) || may_lead_to(target->parent, state);
    const State *common = common_ancestor(target, state);
    if (common == state || common->kind == STATE_PARALLEL)
        return true;
    return common == target && transition_may_enter(target->initial, state);
}

bool transition_may_enter(const Transition *transition, const State *state) {
    if (!transition)
        return false;
    const State *domain =
        transition->number < 0 ? transition->source : transition_domain(transition);
    if (!domain || !state_inside(state, domain))
        return false;
    EACH (target, transition->targets)
        if (may_lead_to(target, state))
            return true;
    return false;
}
