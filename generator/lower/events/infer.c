/* An awaited event that nothing raises or sends is plainly an input. One that is sent may be an
 * input too, if the <send> can be reached only after the event has already come, as in a chart that
 * echoes what it gets.
 *
 * So this works out which states and transitions can be reached, ignoring guards, when a given set
 * of descriptors is supplied from outside. One such computation is a round. A descriptor is an
 * input if it stays unavailable even in a round that supplies all the others. */
#include "lower/events/infer.h"

#include "data/pass.h"
#include "lower/events/delivery.h"
#include "lower/events/input.h"
#include "lower/structure/descriptor.h"

#include <string.h>

/* At most this many descriptors get a round of their own. The rest are made inputs in document
 * order, as far as they are needed. */
enum { MOST_WITHHELD = 200 };

typedef struct {
    Instance *instance;
    const Transition *transition;
} Waiter;

/* One descriptor, as awaited by one chart and by those that it forwards events to. */
typedef struct {
    const char *descriptor;
    Instance *home;
    LIST(Waiter) waiters;
    bool delivered; /* some chart raises or sends an event that it matches */
    bool is_input;
    int available_in; /* the last round that supplied it */
} Awaited;

typedef LIST(Awaited *) Awaiteds;

/* A state or a transition. */
typedef struct {
    Awaiteds supplies; /* the descriptors that match what it raises and sends */
    int reached_in;    /* the last round that reached it */
} Place;

typedef struct {
    Instance *instance;
    const State *state;
} Visit;

typedef struct {
    Awaiteds all;
    int round;
    /* The worklists: states newly reached, and descriptors newly available. */
    LIST(Visit) states;
    Awaiteds arrivals;
} Reachability;

static Place *place_of(const Instance *instance, const void *part) {
    TABLE(Place, places, ONE_PASS);
    return RECORD(places, KEY(instance, part));
}

static Awaited *awaited_of(const Instance *home, const char *descriptor) {
    TABLE(Awaited, awaited, ONE_PASS);
    return RECORD(awaited, TEXT_KEY(descriptor, home));
}

static void awaited_gather(Reachability *reach, Instance *instance) {
    Instance *home = input_home(instance);
    EACH (transition, instance->chart->transitions)
        EACH (descriptor, transition->events) {
            Awaited *awaited = awaited_of(home, descriptor);
            if (!awaited->descriptor)
                PUSH(reach->all, awaited);
            awaited->descriptor = descriptor;
            awaited->home = home;
            PUSH(awaited->waiters, (Waiter){instance, transition});
        }
}

static void delivery_gather(Delivery delivery) {
    const Context *context = &delivery.context;
    const char *name = delivery.event->name;
    Place *place =
        place_of(context->instance,
                 context->transition ? (const void *)context->transition : context->state);
    for (size_t length = 0; name[length];) {
        length += 1 + strcspn(name + length + 1, ".");
        Awaited *awaited =
            awaited_of(input_home(delivery.event->recipient), string_slice(name, length));
        awaited->delivered = true;
        if (awaited->descriptor)
            PUSH(place->supplies, awaited);
    }
}

static void awaited_supply(Reachability *reach, Awaited *awaited) {
    if (awaited->available_in != reach->round)
        PUSH(reach->arrivals, awaited);
    awaited->available_in = reach->round;
}

static bool place_reach(Reachability *reach, Place *place) {
    if (place->reached_in == reach->round)
        return false;
    place->reached_in = reach->round;
    EACH (awaited, place->supplies)
        awaited_supply(reach, awaited);
    return true;
}

static void state_reach(Reachability *reach, Instance *instance, const State *state,
                        bool by_default) {
    if (by_default && state->initial && place_reach(reach, place_of(instance, state->initial)))
        EACH (target, state->initial->targets)
            state_reach(reach, instance, target, true);
    if (!place_reach(reach, place_of(instance, state)))
        return;
    PUSH(reach->states, (Visit){instance, state});
    if (state->parent)
        state_reach(reach, instance, state->parent, false);
    if (state->kind == STATE_PARALLEL)
        EACH (region, state->children)
            state_reach(reach, instance, region, true);
}

static void transition_reach(Reachability *reach, Instance *instance,
                             const Transition *transition) {
    if (place_reach(reach, place_of(instance, transition)))
        EACH (target, transition->targets)
            state_reach(reach, instance, target, true);
}

static void state_follow(Reachability *reach, Visit visit) {
    Instance *instance = visit.instance;
    EACH (transition, visit.state->transitions) {
        bool available = !transition->events.count;
        EACH (descriptor, transition->events)
            available |= awaited_of(input_home(instance), descriptor)->available_in == reach->round;
        if (available)
            transition_reach(reach, instance, transition);
    }
    EACH (invocation, instance->invocations_by_state[visit.state->number])
        EACH (child, invocation->children)
            state_reach(reach, child, child->chart->root, true);
}

static bool is_reached(const Reachability *reach, Waiter waiter) {
    return place_of(waiter.instance, waiter.transition->source)->reached_in == reach->round;
}

static void reach_spread(Reachability *reach) {
    while (reach->states.count || reach->arrivals.count) {
        if (reach->states.count) {
            state_follow(reach, reach->states.items[--reach->states.count]);
            continue;
        }
        const Awaited *awaited = reach->arrivals.items[--reach->arrivals.count];
        EACH (waiter, awaited->waiters)
            if (is_reached(reach, waiter))
                transition_reach(reach, waiter.instance, waiter.transition);
    }
}

static bool is_never_inferred(const Awaited *awaited) {
    EACH (internal, pass.settings->internal) {
        const char *own = instance_unqualify(awaited->home, internal.text);
        if (descriptor_matches(internal.text, awaited->descriptor) ||
            (own && descriptor_matches(own, awaited->descriptor)))
            return true;
    }
    return event_is_standard(awaited->descriptor);
}

/* With `withheld`, the outside supplies every other descriptor. With NULL, it supplies the inputs
 * found so far, and the descriptors that nothing sends. */
static void round_run(Reachability *reach, const Awaited *withheld) {
    reach->round++;
    EACH (awaited, reach->all)
        if (withheld ? awaited != withheld : awaited->is_input || !awaited->delivered)
            awaited_supply(reach, awaited);
    for (int i = 0; i < charts.top_count; i++)
        state_reach(reach, charts.instances.items[i], charts.instances.items[i]->chart->root, true);
    reach_spread(reach);
}

static bool is_unavailable(const Reachability *reach, const Awaited *awaited) {
    return awaited->available_in != reach->round && !is_never_inferred(awaited);
}

static void inputs_decide(Reachability *reach) {
    Awaiteds unavailable = {0};
    EACH (awaited, reach->all)
        awaited->is_input = !awaited->delivered && !is_never_inferred(awaited);
    round_run(reach, NULL);
    EACH (awaited, reach->all)
        if (is_unavailable(reach, awaited) && unavailable.count < MOST_WITHHELD)
            PUSH(unavailable, awaited);
    EACH (awaited, unavailable) {
        round_run(reach, awaited);
        awaited->is_input = is_unavailable(reach, awaited);
    }
    /* Where events only cause each other, in a cycle, one of them must come from outside. */
    round_run(reach, NULL);
    EACH (awaited, reach->all)
        EACH (waiter, awaited->waiters)
            if (is_unavailable(reach, awaited) && is_reached(reach, waiter)) {
                awaited->is_input = true;
                awaited_supply(reach, awaited);
                reach_spread(reach);
            }
}

/* The input for `*` needs a name that no other descriptor matches. */
static const char *other_name(const Awaited *any) {
    const char *name = "other";
    while (awaited_of(any->home, name)->descriptor)
        name = string_format("%s_", name);
    return name;
}

static const char *descriptor_key(const Instance *home, const char *descriptor) {
    return string_format("%d %s", home->number, descriptor);
}

/* Whether the descriptor matches the event, and no narrower one is awaited for it. */
static bool stands_for(const Awaited *awaited, const char *event) {
    return !string_equal(awaited->descriptor, "*") &&
           descriptor_matches(awaited->descriptor, event) &&
           !awaited_of(awaited->home, event)->descriptor;
}

/* Whether an `input` or a `reply` setting already gives an event for this descriptor. */
static bool is_declared(const Awaited *awaited) {
    bool declared = false;
    EACH (setting, pass.settings->inputs)
        declared |= stands_for(awaited, setting.event);
    EACH (reply, pass.settings->replies)
        EACH (answer, reply.answers)
            declared |= stands_for(awaited, answer.text);
    return declared;
}

/* Lists the descriptors that no input stands for, other than the processor's own. */
static void internal_list(const Reachability *reach) {
    Map outside = {0}, listed = {0};
    Inputs inputs = inputs_all();
    EACH (input, inputs) {
        const Instance *home = input->event->recipient;
        if (input->line)
            continue;
        Names descriptors = descriptor_prefixes(input->event->name);
        PUSH(descriptors, input->event->name);
        EACH (descriptor, descriptors)
            map_add(&outside, descriptor_key(home, descriptor));
    }
    EACH (awaited, reach->all) {
        const char *descriptor = awaited->descriptor;
        if (!map_get(&outside, descriptor_key(awaited->home, descriptor)) &&
            !event_is_standard(descriptor) && !string_equal(descriptor, "*") &&
            map_add(&listed, descriptor))
            PUSH(pass.model->internal, descriptor);
    }
}

bool inputs_infer(Map *retracted) {
    Reachability reach = {0};
    Deliveries deliveries = deliveries_all();
    Inputs before = inputs_all();
    bool consistent = true;
    if (pass.settings->closed)
        return true;
    EACH (instance, charts.instances)
        awaited_gather(&reach, instance);
    EACH (delivery, deliveries)
        delivery_gather(delivery);
    inputs_decide(&reach);
    EACH (input, before) {
        Instance *home = input->event->recipient;
        if (input->descriptor && !input->setting &&
            !awaited_of(home, input->descriptor)->is_input) {
            map_put(retracted, descriptor_key(home, input->descriptor), home);
            consistent = false;
        }
    }
    EACH (awaited, reach.all) {
        const char *descriptor = awaited->descriptor;
        if (awaited->is_input && !is_declared(awaited) &&
            !map_get(retracted, descriptor_key(awaited->home, descriptor)))
            input_add(awaited->home,
                      string_equal(descriptor, "*") ? other_name(awaited) : descriptor,
                      awaited->waiters.items[0].transition->at)
                ->descriptor = descriptor;
    }
    internal_list(&reach);
    return consistent;
}
