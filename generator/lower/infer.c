#include "lower/infer.h"

#include "data/pass.h"
#include "lower/delivery.h"
#include "lower/input.h"

#include <string.h>

/* Past this many, the descriptors that are both sent and stuck are taken in document order. */
enum { MOST_TRIALS = 200 };

typedef struct {
    Instance *instance;
    const Transition *transition;
} Waiter;

/* One descriptor, in one chart and those that it forwards to. */
typedef struct {
    const char *descriptor;
    Instance *home;
    LIST(Waiter) waiters;
    bool delivered, is_input;
    int available_in; /* a trial's number */
} Awaited;

typedef LIST(Awaited *) Awaiteds;

/* A state or a transition, and the descriptors that reaching it supplies. */
typedef struct {
    Awaiteds supplies;
    int reached_in;
} Place;

typedef struct {
    Instance *instance;
    const State *state;
} Visit;

typedef struct {
    Awaiteds all;
    int trial;
    LIST(Visit) states;
    Awaiteds arrivals;
} Estimate;

static Place *place_of(const Instance *instance, const void *part) {
    TABLE(Place, places, ONE_PASS);
    return RECORD(places, KEY(instance, part));
}

static Awaited *awaited_of(const Instance *home, const char *descriptor) {
    TABLE(Awaited, awaited, ONE_PASS);
    return RECORD(awaited, TEXT_KEY(descriptor, home));
}

static void awaited_gather(Estimate *estimate, Instance *instance) {
    Instance *home = input_home(instance);
    EACH (transition, instance->chart->transitions)
        EACH (descriptor, transition->events) {
            Awaited *awaited = awaited_of(home, descriptor);
            if (!awaited->descriptor)
                PUSH(estimate->all, awaited);
            awaited->descriptor = descriptor;
            awaited->home = home;
            PUSH(awaited->waiters, (Waiter){instance, transition});
        }
}

static void delivery_gather(Delivery delivery) {
    const Site *site = &delivery.site;
    const char *name = delivery.event->name;
    Place *place =
        place_of(site->instance, site->transition ? (const void *)site->transition : site->state);
    for (size_t length = 0; name[length];) {
        length += 1 + strcspn(name + length + 1, ".");
        Awaited *awaited =
            awaited_of(input_home(delivery.event->recipient), string_slice(name, length));
        awaited->delivered = true;
        if (awaited->descriptor)
            PUSH(place->supplies, awaited);
    }
}

static void awaited_supply(Estimate *estimate, Awaited *awaited) {
    if (awaited->available_in != estimate->trial)
        PUSH(estimate->arrivals, awaited);
    awaited->available_in = estimate->trial;
}

static bool place_reach(Estimate *estimate, Place *place) {
    if (place->reached_in == estimate->trial)
        return false;
    place->reached_in = estimate->trial;
    EACH (awaited, place->supplies)
        awaited_supply(estimate, awaited);
    return true;
}

static void state_reach(Estimate *estimate, Instance *instance, const State *state,
                        bool by_default) {
    if (by_default && state->initial && place_reach(estimate, place_of(instance, state->initial)))
        EACH (target, state->initial->targets)
            state_reach(estimate, instance, target, true);
    if (!place_reach(estimate, place_of(instance, state)))
        return;
    PUSH(estimate->states, (Visit){instance, state});
    if (state->parent)
        state_reach(estimate, instance, state->parent, false);
    if (state->kind == STATE_PARALLEL)
        EACH (region, state->children)
            state_reach(estimate, instance, region, true);
}

static void transition_reach(Estimate *estimate, Instance *instance, const Transition *transition) {
    if (place_reach(estimate, place_of(instance, transition)))
        EACH (target, transition->targets)
            state_reach(estimate, instance, target, true);
}

static void state_follow(Estimate *estimate, Visit visit) {
    Instance *instance = visit.instance;
    EACH (transition, visit.state->transitions) {
        bool available = !transition->events.count;
        EACH (descriptor, transition->events)
            available |=
                awaited_of(input_home(instance), descriptor)->available_in == estimate->trial;
        if (available)
            transition_reach(estimate, instance, transition);
    }
    EACH (invocation, instance->invocations_by_state[visit.state->number])
        EACH (child, invocation->children)
            state_reach(estimate, child, child->chart->root, true);
}

static bool is_reached(const Estimate *estimate, Waiter waiter) {
    return place_of(waiter.instance, waiter.transition->source)->reached_in == estimate->trial;
}

static void estimate_spread(Estimate *estimate) {
    while (estimate->states.count || estimate->arrivals.count) {
        if (estimate->states.count) {
            state_follow(estimate, estimate->states.items[--estimate->states.count]);
            continue;
        }
        const Awaited *awaited = estimate->arrivals.items[--estimate->arrivals.count];
        EACH (waiter, awaited->waiters)
            if (is_reached(estimate, waiter))
                transition_reach(estimate, waiter.instance, waiter.transition);
    }
}

static bool is_never_inferred(const Awaited *awaited) {
    EACH (internal, pass.settings->internal)
        if (descriptor_matches(internal.text, awaited->descriptor) ||
            (string_starts(internal.text, string_format("%s.", awaited->home->name)) &&
             descriptor_matches(internal.text + strlen(awaited->home->name) + 1,
                                awaited->descriptor)))
            return true;
    return event_is_standard(awaited->descriptor);
}

/* With `withheld`, every other descriptor is on offer. Without, only those that nothing sends. */
static void trial_run(Estimate *estimate, const Awaited *withheld) {
    estimate->trial++;
    EACH (awaited, estimate->all)
        if (withheld ? awaited != withheld : awaited->is_input || !awaited->delivered)
            awaited_supply(estimate, awaited);
    for (int i = 0; i < charts.top_count; i++)
        state_reach(estimate, charts.instances.items[i], charts.instances.items[i]->chart->root,
                    true);
    estimate_spread(estimate);
}

static bool is_stuck(const Estimate *estimate, const Awaited *awaited) {
    return awaited->available_in != estimate->trial && !is_never_inferred(awaited);
}

static void estimate_decide(Estimate *estimate) {
    Awaiteds stuck = {0};
    EACH (awaited, estimate->all)
        awaited->is_input = !awaited->delivered && !is_never_inferred(awaited);
    trial_run(estimate, NULL);
    EACH (awaited, estimate->all)
        if (is_stuck(estimate, awaited) && stuck.count < MOST_TRIALS)
            PUSH(stuck, awaited);
    EACH (awaited, stuck) {
        trial_run(estimate, awaited);
        awaited->is_input = is_stuck(estimate, awaited);
    }
    /* Events that only bring each other about need one of them from outside. */
    trial_run(estimate, NULL);
    EACH (awaited, estimate->all)
        EACH (waiter, awaited->waiters)
            if (is_stuck(estimate, awaited) && is_reached(estimate, waiter)) {
                awaited->is_input = true;
                awaited_supply(estimate, awaited);
                estimate_spread(estimate);
            }
}

/* The name of the input that `*` gives: one that nothing else matches. */
static const char *other_name(const Awaited *any) {
    const char *name = "other";
    while (awaited_of(any->home, name)->descriptor)
        name = string_format("%s_", name);
    return name;
}

static const char *retraction_key(const Instance *home, const char *descriptor) {
    return string_format("%d %s", home->number, descriptor);
}

static bool is_declared(const Awaited *awaited) {
    EACH (setting, pass.settings->inputs)
        if (!string_equal(awaited->descriptor, "*") &&
            descriptor_matches(awaited->descriptor, setting.event) &&
            !awaited_of(awaited->home, setting.event)->descriptor)
            return true;
    return false;
}

bool inputs_infer(Map *retracted) {
    Estimate estimate = {0};
    Deliveries deliveries = deliveries_all();
    Inputs before = inputs_all();
    bool consistent = true;
    if (pass.settings->closed)
        return true;
    EACH (instance, charts.instances)
        awaited_gather(&estimate, instance);
    EACH (delivery, deliveries)
        delivery_gather(delivery);
    estimate_decide(&estimate);
    EACH (input, before) {
        Instance *home = input->event->recipient;
        if (input->descriptor && !input->setting &&
            !awaited_of(home, input->descriptor)->is_input) {
            map_put(retracted, retraction_key(home, input->descriptor), home);
            consistent = false;
        }
    }
    EACH (awaited, estimate.all) {
        const char *descriptor = awaited->descriptor;
        if (awaited->is_input && !is_declared(awaited) &&
            !map_get(retracted, retraction_key(awaited->home, descriptor)))
            input_add(awaited->home,
                      string_equal(descriptor, "*") ? other_name(awaited) : descriptor,
                      awaited->waiters.items[0].transition->at)
                ->descriptor = descriptor;
    }
    return consistent;
}
