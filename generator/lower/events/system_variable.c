/* Each event has its own _event object, whose members are constants apart from the payload. Reading
 * _event picks among the objects of the events that can be the current one there, which are called
 * its causes. In a transition those are the events that it matches. In <onentry>, <onexit> and
 * eventless transitions they are found by going back over the transitions that lead there. Too many
 * causes are safe, but make the types wider than they need be. */
#include "lower/events/system_variable.h"

#include "analyse/domain.h"
#include "base/pointer_map.h"
#include "data/object.h"
#include "data/pass.h"
#include "lower/events/happening.h"
#include "lower/events/input.h"
#include "lower/structure/configuration.h"

#include <string.h>

enum { LONGEST_GROWING_LIST = 128 };

typedef struct {
    Events events;
    bool none; /* it may also run before any event */
} Causes;

/* By State.number: the transitions for which this is the outermost state that they enter, and that
 * they leave. Any transition that enters or leaves a state is listed at that state or an
 * ancestor. */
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
    LIST(Events) lists; /* of causes */
    bool none;
    bool any;           /* every event of the chart may be a cause */
    PointerMap visited; /* those lists, and the states in `pending` */
    States pending;     /* whatever can cause the entry of these is a cause too */
} CauseSearch;

/* Whether the chart always leaves the state at once, so that the event which entered it is still
 * the current one. */
static bool is_passed_through(const State *state) {
    EACH (transition, state->transitions)
        if (!transition->events.count && !transition->condition && transition->targets.count)
            return state->kind == STATE_ATOMIC;
    return false;
}

static void entry_causes_add(CauseSearch *search, const State *state) {
    if ((*pointer_map_slot(&search->visited, state))++ == 0)
        PUSH(search->pending, (State *)state);
}

static void causes_add(CauseSearch *search, Events events) {
    if (events.count && (*pointer_map_slot(&search->visited, events.items))++ == 0)
        PUSH(search->lists, events);
}

static void transition_causes_add(CauseSearch *search, const Transition *transition) {
    REQUIRE(transition);
    causes_add(search, events_of_transition(search->instance, transition));
    if (transition->events.count)
        return;
    if (is_passed_through(transition->source))
        entry_causes_add(search, transition->source);
    else
        search->any = true;
}

static void crossings_causes_add(CauseSearch *search, const Transitions *crossings,
                                 const State *state,
                                 bool (*crosses)(const Transition *, const State *)) {
    for (const State *above = state; above; above = above->parent)
        EACH (transition, crossings[above->number])
            if (!search->any && crosses(transition, state))
                transition_causes_add(search, transition);
}

static void exit_causes_add(CauseSearch *search, const State *state) {
    if (state->kind == STATE_FINAL && !state->parent->parent)
        entry_causes_add(search, state);
    crossings_causes_add(search, crossings_of(search->instance->chart)->leaving, state,
                         transition_may_exit);
}

static void finalize_causes_add(CauseSearch *search, const Invocation *invocation) {
    Events events = events_of_instance(search->instance), own = {0};
    EACH (event, events)
        if (string_equal(event->invoke_id, invocation->id))
            PUSH(own, event);
    causes_add(search, events_in_order(own));
}

static Causes causes_find(const Context *context) {
    const Chart *chart = context->instance->chart;
    CauseSearch search = {.instance = context->instance};
    switch (context->kind) {
    case CONTEXT_START: search.none = true; break;
    case CONTEXT_GUARD:
    case CONTEXT_TRANSITION: transition_causes_add(&search, context->transition); break;
    case CONTEXT_ENTRY: entry_causes_add(&search, context->state); break;
    case CONTEXT_EXIT: exit_causes_add(&search, context->state); break;
    case CONTEXT_INVOKE: search.any = true; break;
    case CONTEXT_FINALIZE: finalize_causes_add(&search, context->invocation);
    }
    EACH (state, search.pending) {
        search.none |= transition_may_enter(chart->root->initial, state);
        crossings_causes_add(&search, crossings_of(chart)->entering, state, transition_may_enter);
    }
    if (search.any)
        return (Causes){events_of_instance(context->instance), true};
    /* Where one transition gives all the causes, its list is shared, however long that is. */
    if (search.lists.count == 1)
        return (Causes){search.lists.items[0], search.none};
    Events all = {0};
    EACH (events, search.lists)
        EACH (event, events)
            PUSH(all, event);
    return (Causes){events_in_order(all), search.none};
}

/* An object that the platform provides, and to which it may add fields of its own. */
static Object *record_new(Location at, const char *name) {
    Object *object = object_new(at, ROLE_STEP, NULL);
    object->name = name;
    object->of_event = object->extended = true;
    return object;
}

static void field_set(Object *object, const char *key, Value value) {
    slot_learn(object_field(object, key), value.type);
}

static Value string_or_undefined(const char *string) {
    return string ? value_string(string) : value_undefined();
}

static const char *address_of(const Instance *instance) {
    return string_format("#_scxml_%s", instance->name);
}

static Object *event_object_new(const Event *event) {
    static const char *const TYPES[] = {"external", "internal", "platform"};
    Object *object = record_new(event->at, "_event");
    bool sent = event->sender && event->type == EVENT_EXTERNAL;
    bool hosts = !event->sender && !pass.settings->closed;
    field_set(object, "name", value_string(event->name));
    field_set(object, "type", value_string(TYPES[event->type]));
    field_set(object, "sendid", hosts ? value_unknown() : string_or_undefined(event->send_id));
    field_set(object, "invokeid", string_or_undefined(event->invoke_id));
    field_set(object, "origin",
              hosts ? value_unknown()
                    : string_or_undefined(sent ? address_of(event->sender) : NULL));
    field_set(object, "origintype",
              hosts ? value_unknown() : string_or_undefined(sent ? SCXML_PROCESSOR : NULL));
    if (event->input)
        input_infer_from_use(event->input, object_find(object, "name"));
    if (event->payload) {
        map_put(&object->fields, "data", event->payload->data);
        PUSH(object->keys, "data");
    } else {
        /* What an error says is up to the platform. */
        field_set(object, "data", event->error_text ? value_unknown() : value_undefined());
    }
    return object;
}

/* It is NULL until the chart reads _event where that may be this event. */
static Object **event_object(const Event *event) {
    TABLE(Object *, objects, UNTIL_RESTART);
    return RECORD(objects, KEY(event));
}

bool event_field_is_read(const Event *event, const char *key) {
    const Object *object = *event_object(event);
    return object && object_find(object, key)->read;
}

/* An event from outside may be one that a service of the host sends to the chart that invoked it.
 * It then has that invocation's id, and if it says how the service ended, the platform's type. */
static void service_fields_set(Object *object, const Event *event) {
    EACH (invocation, event->recipient->invocations)
        if (*invocation_is_hosted(invocation))
            field_set(object, "invokeid", value_unknown());
    if (event->input && event->input->services.count)
        field_set(object, "type", value_unknown());
}

static Value event_value(const Event *event) {
    if (!*event_object(event))
        *event_object(event) = event_object_new(event);
    Object *object = *event_object(event);
    if (!event->sender)
        service_fields_set(object, event);
    if (event->payload &&
        (payload_carries(event->payload->data) || type_varies(event->payload->data->type)))
        pass_learn(&object->varies);
    return value_atom(object->tag);
}

static Value events_select(Events events, bool none) {
    Numbers numbers = {0};
    Values values = {0};
    RESERVE(numbers, events.count + none, &code_arena);
    RESERVE(values, events.count + none, &code_arena);
    if (none) {
        PUSH(numbers, 0);
        PUSH(values, value_undefined());
    }
    EACH (event, events) {
        PUSH(numbers, event->number);
        PUSH(values, event_value(event));
    }
    return value_by_key(expr_variable(event_variable()), numbers.items, values);
}

static bool events_same(Events a, Events b) {
    return a.count == b.count &&
           memcmp((void *)a.items, (void *)b.items, (size_t)a.count * sizeof(Event *)) == 0;
}

/* All the places that have the same many causes get one value (see MANY_TAGS). */
static Value events_select_once(Events events, bool none) {
    typedef struct {
        Events events;
        Value value;
    } Selected;
    TABLE(Selected, known, ONE_PASS);
    uint64_t hash = none;
    EACH (event, events)
        hash = (hash + (uint64_t)event->number) * 0x9e3779b97f4a7c15;
    Key key = {.of = {none ? events.items[0] : NULL}, .number = (int64_t)(hash >> 1)};
    Selected *selected = RECORD(known, key);
    if (!events_same(selected->events, events))
        *selected = (Selected){events, events_select(events, none)};
    return selected->value;
}

/* While a pass is still finding events, each reader would see a longer list than the last, and
 * share nothing. So a long list is then cut to a power of two. A later pass reads the rest. */
static int events_to_read(Events events) {
    int count = LONGEST_GROWING_LIST;
    if (events.count <= count || !events_are_growing())
        return events.count;
    while (2 * count <= events.count)
        count *= 2;
    return count;
}

static Value events_value(const Context *context, Events events, bool none) {
    events.count = events_to_read(events);
    inputs_note_reader(events, context);
    if (events.count < MANY_TAGS)
        return events_select(events, none);
    TABLE(Value, by_list, ONE_PASS);
    Key key = {.of = {events.items, events.items + events.count}, .number = none};
    return MEMOIZED(by_list, key, events_select_once(events, none));
}

static Value current_event(const Context *context) {
    if (context->transition && context->transition->events.count)
        return events_value(context, events_of_transition(context->instance, context->transition),
                            false);
    /* A cancelled chart leaves its states with the last event that it took, which is not kept. */
    if (context->kind == CONTEXT_EXIT && context->instance->invoked_by)
        return value_unknown();
    Causes causes = causes_find(context);
    return events_value(context, causes.events, causes.none);
}

/* In a setting, _event is the event that is got or dropped, and is undefined at any other moment.
 */
static Value event_of_moment(const Context *context) {
    const Occurrence *occurrence = context->moment ? context->moment->occurrence : NULL;
    const Event *event = occurrence ? occurrence->event : NULL;
    if (event)
        inputs_note_reader((Events){(Event *[]){(Event *)event}, 1, 1}, context);
    return event ? event_value(event) : value_undefined();
}

static Object *processors_new(const Instance *instance) {
    Object *scxml = record_new(instance->chart->at, "_ioprocessors.scxml");
    Object *all = record_new(instance->chart->at, "_ioprocessors");
    field_set(scxml, "location", value_string(address_of(instance)));
    field_set(all, SCXML_PROCESSOR, value_atom(scxml->tag));
    field_set(all, "scxml", value_atom(scxml->tag));
    return all;
}

static Value processors(const Instance *instance) {
    TABLE(Object *, objects, UNTIL_RESTART);
    return value_atom(MEMOIZED(objects, KEY(instance), processors_new(instance))->tag);
}

bool system_variable_load(const Scope *scope, const char *name, Value *value) {
    const Context *context = scope->context;
    if (scope->use == USE_SETTING) {
        *value = string_equal(name, "_event") ? event_of_moment(context) : value_unknown();
        return !value->type.unknown;
    }
    if (string_equal(name, "_event")) {
        scope->try_block->reads_event = true;
        *value = current_event(context);
    } else if (string_equal(name, "_sessionid")) {
        *value = value_string(context->instance->name);
    } else if (string_equal(name, "_name")) {
        *value = string_or_undefined(context->instance->chart->name);
    } else if (string_equal(name, "_ioprocessors")) {
        *value = processors(context->instance);
    } else {
        return false;
    }
    return true;
}
