#include "lower/structure/regions.h"

#include "data/pass.h"
#include "lower/structure/configuration.h"
#include "lower/structure/descriptor.h"

static const State *top_parallel_find(const Chart *chart) {
    const State *top = NULL;
    int count = 0;
    EACH (child, chart->root->children)
        if (child->kind != STATE_FINAL && count++ == 0)
            top = child;
    return count == 1 && top->kind == STATE_PARALLEL ? top : NULL;
}

const State *top_parallel(const Chart *chart) {
    TABLE(const State *, by_chart, UNTIL_RESTART);
    return MEMOIZED(by_chart, KEY(chart), top_parallel_find(chart));
}

int region_of_state(const Chart *chart, const State *state) {
    const State *top = top_parallel(chart);
    return top && state_inside(state, top) && !(state_is_history(state) && state->parent == top)
               ? child_place(child_toward(top, state)) - 1
               : 0;
}

static void transition_check(const Chart *chart, const Transition *transition) {
    const State *top = top_parallel(chart), *source = transition->source;
    EACH (descriptor, transition->events)
        if (event_is_standard(descriptor) && string_starts(descriptor, "done"))
            fail_at(transition->at, "`semantics %s` has no queues, so '%s' never arrives",
                    pass_semantics_name(), descriptor);
    if (!top || pass.settings->semantics != SEMANTICS_SYNC)
        return;
    if (!state_inside(source, top))
        fail_at(transition->at, "under `semantics sync`, a transition must lie in one region");
    const State *region = child_toward(top, source);
    EACH (target, transition->targets)
        if (target != region && !state_inside(target, region))
            fail_at(transition->at,
                    "under `semantics sync`, a transition cannot leave its region '%s' for '%s'",
                    region->id, target->id);
}

void regions_check(const Chart *chart) {
    EACH (state, chart->states) {
        if (state->kind == STATE_PARALLEL && state != top_parallel(chart))
            fail_at(state->at,
                    "under `semantics %s`, the only <parallel> must hold the whole chart",
                    pass_semantics_name());
        if (state->invokes.count)
            fail_at(state->invokes.items[0]->at, "<invoke> needs `semantics scxml`");
    }
    EACH (transition, chart->transitions)
        transition_check(chart, transition);
}
