#include "lower/system_variable.h"

#include "data/object.h"
#include "data/pass.h"
#include "lower/cause.h"
#include "lower/input.h"
#include "lower/route.h"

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
    field_set(object, "sendid", string_or_undefined(event->send_id));
    field_set(object, "invokeid", string_or_undefined(event->invoke_id));
    field_set(object, "origin",
              hosts ? value_unknown()
                    : string_or_undefined(sent ? address_of(event->sender) : NULL));
    field_set(object, "origintype",
              hosts ? value_unknown() : string_or_undefined(sent ? SCXML_PROCESSOR : NULL));
    if (event->input)
        input_infer_from_use(event->input, object_find(object, "name"));
    if (event->parcel) {
        map_put(&object->fields, "data", event->parcel->data);
        PUSH(object->keys, "data");
    } else {
        /* What an error says is up to the platform. */
        field_set(object, "data", event->complaint ? value_unknown() : value_undefined());
    }
    return object;
}

static Value event_value(const Event *event) {
    TABLE(Object *, objects, UNTIL_RESTART);
    Object *object = MEMOIZED(objects, KEY(event), event_object_new(event));
    if (event->parcel &&
        (parcel_carries(event->parcel->data) || type_varies(event->parcel->data->type)))
        pass_learn(&object->varies);
    return value_atom(object->tag);
}

static Value events_value(Events events, bool none) {
    Numbers numbers = {0};
    Values values = {0};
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

static Value current_event(const Site *site) {
    if (site->transition && site->transition->events.count)
        return events_value(events_of_transition(site->instance, site->transition), false);
    /* A cancelled chart leaves its states with the last event that it took, which is not kept. */
    if (site->occasion == OCCASION_EXIT && site->instance->invoked_by)
        return value_unknown();
    Causes causes = causes_find(site);
    return events_value(causes.events, causes.none);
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
    const Site *site = scope->site;
    if (scope->use == USE_SETTING)
        return false;
    if (string_equal(name, "_event")) {
        scope->attempt->reads_event = true;
        *value = current_event(site);
    } else if (string_equal(name, "_sessionid")) {
        *value = value_string(site->instance->name);
    } else if (string_equal(name, "_name")) {
        *value = string_or_undefined(site->instance->chart->name);
    } else if (string_equal(name, "_ioprocessors")) {
        *value = processors(site->instance);
    } else {
        return false;
    }
    return true;
}
