#include "lower/cause.h"

#include "analyse/domain.h"
#include "base/pointer_map.h"
#include "data/pass.h"
#include "lower/configuration.h"

/* By State.number, the transitions that enter or leave nothing above or beside that state. */
typedef struct {
    Transitions *entering, *leaving;
} Crossings;

static const State *outermost_crossed(const State *domain, const State *state) {
    state = state_is_history(state) ? state->parent : state;
    return state == domain ? domain : child_toward(domain, state);
}

static const Crossings *crossings_of(const Chart *chart) {
    TABLE(Crossings, by_chart, UNTIL_RESTART);
    Crossings *crossings = RECORD(by_chart, KEY(chart));
    if (crossings->entering)
        return crossings;
    *crossings = (Crossings){NEW_ARRAY(Transitions, chart->states.count),
                             NEW_ARRAY(Transitions, chart->states.count)};
    EACH (transition, chart->transitions) {
        const State *domain = transition_domain(transition);
        if (!domain)
            continue;
        int entered = outermost_crossed(domain, transition->targets.items[0])->number;
        int left = outermost_crossed(domain, transition->source)->number;
        PUSH(crossings->entering[entered], transition);
        PUSH(crossings->leaving[left], transition);
    }
    return crossings;
}

typedef struct {
    const Instance *instance;
    Causes causes;
    bool any;
    PointerMap visited; /* states */
    States pending;     /* whose entry may be the cause */
} Inquiry;

/* Whether the chart cannot rest in the state, and so takes no event there. */
static bool is_passed_through(const State *state) {
    EACH (transition, state->transitions)
        if (!transition->events.count && !transition->condition && transition->targets.count)
            return state->kind == STATE_ATOMIC;
    return false;
}

static void entry_suspect(Inquiry *inquiry, const State *state) {
    if ((*pointer_map_slot(&inquiry->visited, state))++ == 0)
        PUSH(inquiry->pending, (State *)state);
}

static void transition_suspect(Inquiry *inquiry, const Transition *transition) {
    REQUIRE(transition);
    Events events = events_of_transition(inquiry->instance, transition);
    EACH (event, events)
        PUSH(inquiry->causes.events, event);
    if (transition->events.count)
        return;
    if (is_passed_through(transition->source))
        entry_suspect(inquiry, transition->source);
    else
        inquiry->any = true;
}

static void crossings_suspect(Inquiry *inquiry, const Transitions *crossings, const State *state,
                              bool (*crosses)(const Transition *, const State *)) {
    for (const State *above = state; above; above = above->parent)
        EACH (transition, crossings[above->number])
            if (!inquiry->any && crosses(transition, state))
                transition_suspect(inquiry, transition);
}

static void exit_suspect(Inquiry *inquiry, const State *state) {
    if (state->kind == STATE_FINAL && !state->parent->parent)
        entry_suspect(inquiry, state);
    crossings_suspect(inquiry, crossings_of(inquiry->instance->chart)->leaving, state,
                      transition_may_exit);
}

static void finalize_suspect(Inquiry *inquiry, const Invocation *invocation) {
    Events events = events_of_instance(inquiry->instance);
    EACH (event, events)
        if (string_equal(event->invoke_id, invocation->id))
            PUSH(inquiry->causes.events, event);
}

Causes causes_find(const Site *site) {
    const Chart *chart = site->instance->chart;
    Inquiry inquiry = {.instance = site->instance};
    switch (site->occasion) {
    case OCCASION_START: inquiry.causes.none = true; break;
    case OCCASION_GUARD:
    case OCCASION_TRANSITION: transition_suspect(&inquiry, site->transition); break;
    case OCCASION_ENTRY: entry_suspect(&inquiry, site->state); break;
    case OCCASION_EXIT: exit_suspect(&inquiry, site->state); break;
    case OCCASION_INVOKE: inquiry.any = true; break;
    case OCCASION_FINALIZE: finalize_suspect(&inquiry, site->invocation);
    }
    EACH (state, inquiry.pending) {
        inquiry.causes.none |= transition_may_enter(chart->root->initial, state);
        crossings_suspect(&inquiry, crossings_of(chart)->entering, state, transition_may_enter);
    }
    if (inquiry.any)
        return (Causes){events_of_instance(site->instance), true};
    return (Causes){events_in_order(inquiry.causes.events), inquiry.causes.none};
}
