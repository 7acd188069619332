/* A transition can fire for ever, with no input and no delay, only if others that can do so keep
 * supplying its event and entering its source. So this starts from all the transitions, ignores
 * their guards, and strikes out each that the rest do not supply, until none is struck out. Any
 * transition may raise an error. */
#include "slice/restless.h"

#include "analyse/domain.h"
#include "lower/semantics/transition.h"

typedef struct {
    Instance *instance;
    const Transition *transition;
    States entered;
    Emissions emissions;
    bool struck_out;
} Firing;

typedef LIST(Firing) Firings;

static void action_note(Action *action, void *context) {
    Firing *firing = context;
    action_emissions_add(&firing->emissions, firing->instance, action);
}

static void blocks_note(Firing *firing, Blocks blocks) {
    EACH (block, blocks)
        block_walk(block, action_note, firing);
}

static Firing firing_of(Instance *instance, const Transition *transition) {
    Firing firing = {.instance = instance, .transition = transition};
    const State *domain = transition_domain(transition);
    PUSH(firing.emissions, (Emission){"error", instance, .at_once = true});
    block_walk(transition->body, action_note, &firing);
    for (int number = domain ? domain->number : 0; domain && number <= domain->last; number++) {
        State *state = instance->chart->states.items[number];
        bool enters = !state_is_history(state) && transition_may_enter(transition, state);
        if (transition_may_exit(transition, state))
            blocks_note(&firing, state->on_exit);
        if (state->initial && (enters || state_is_history(state)))
            block_walk(state->initial->body, action_note, &firing);
        if (!enters)
            continue;
        PUSH(firing.entered, state);
        blocks_note(&firing, state->on_entry);
        done_emissions_add(&firing.emissions, instance, state);
    }
    return firing;
}

/* What the transitions that are left can do to one chart. */
typedef struct {
    Names events;
    bool *entered;
} Supply;

static Supply supply_find(Firings firings, const Instance *instance) {
    Supply supply = {.entered = NEW_ARRAY(bool, instance->chart->states.count)};
    Map listed = {0};
    EACH (firing, firings) {
        if (firing.struck_out)
            continue;
        EACH (emission, firing.emissions)
            if (emission.at_once && emission.recipient == instance &&
                map_add(&listed, emission.name))
                PUSH(supply.events, emission.name);
        if (firing.instance == instance)
            EACH (state, firing.entered)
                supply.entered[state->number] = true;
    }
    return supply;
}

static bool is_supplied(const Transition *transition, Supply supply) {
    bool has_event = !transition->events.count;
    EACH (descriptor, transition->events)
        has_event = has_event || descriptors_overlap_any(supply.events, descriptor);
    const State *source = transition->source;
    bool may_stay = !transition->targets.count || source->children.count > 0;
    return has_event && (may_stay || supply.entered[source->number]);
}

/* Such a guard can raise an error each time that the last one is taken, with nothing firing. */
static bool may_fail_for_ever(Instance *instance, const Transition *transition) {
    return (!transition->events.count || descriptors_overlap_any(transition->events, "error")) &&
           transition_guard(instance, transition).may_fail;
}

Parts restless_regions(const Partition *partition) {
    Firings firings = {0};
    Parts restless = {0};
    EACH (instance, charts.instances)
        EACH (transition, instance->chart->transitions)
            PUSH(firings, firing_of(instance, transition));
    for (bool struck = true; struck;) {
        struck = false;
        EACH (instance, charts.instances) {
            Supply supply = supply_find(firings, instance);
            EACH (firing, firings)
                if (firing.instance == instance && !firing.struck_out &&
                    !is_supplied(firing.transition, supply))
                    struck = firings.items[firing_at].struck_out = true;
        }
    }
    EACH (firing, firings)
        if (!firing.struck_out || may_fail_for_ever(firing.instance, firing.transition))
            PUSH(restless, partition_region(partition, firing.instance, firing.transition->source));
    EACH (part, partition->parts)
        if (part->top && part->has_loop)
            PUSH(restless, part);
    return restless;
}
