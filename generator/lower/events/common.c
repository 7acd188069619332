#include "lower/events/common.h"

#include "data/pass.h"
#include "lower/events/delay.h"
#include "lower/events/input.h"
#include "lower/structure/descriptor.h"

enum { MOST_LISTED_OF_A_RANGE = 1024 };

const char *input_service(const Input *input) {
    if (!input->services.count || !string_starts(input->event->name, "done.invoke."))
        return NULL;
    const Invoke *invoke = input->services.items[0]->invoke;
    return string_format("%s\n%s", invoke->type ? invoke->type->text : "",
                         invoke->source ? invoke->source->text : "");
}

static CommonInput *common_find(const Comparison *comparison, const char *name,
                                const char *service) {
    EACH (common, comparison->inputs)
        if (string_equal(common->name, name) || (service && string_equal(common->service, service)))
            return common;
    return NULL;
}

/* ---- From the comparison to the chart. */

static void field_apply(Field *field, const CommonField *common) {
    field->given = common->samples;
    EACH (child, common->children)
        field_apply(field_child(field, child->key), child);
}

void common_apply(void) {
    const Comparison *comparison = pass.settings->comparison;
    if (!comparison)
        return;
    delays_refine(); /* so that both charts count time in the same unit */
    delay_in_units(comparison->shortest);
    delay_in_units(comparison->longest);
    Inputs inputs = inputs_all();
    EACH (input, inputs) {
        const CommonInput *common =
            common_find(comparison, input->event->name, input_service(input));
        for (int i = 0; common && i < common->declared.count; i++)
            input_declare_field(input, &common->declared.items[i]);
        if (common && common->payload && !common->declared.count)
            field_apply(input_payload(input), common->payload);
    }
}

static bool is_present(const CommonInput *common) {
    Inputs inputs = inputs_all();
    EACH (input, inputs)
        if (common->service && string_equal(input_service(input), common->service))
            return true;
    return inputs_with_name(common->name).count > 0;
}

void common_inputs_add(void) {
    const Comparison *comparison = pass.settings->comparison;
    for (int i = 0; comparison && i < comparison->inputs.count; i++) {
        const CommonInput *common = comparison->inputs.items[i];
        if (is_present(common))
            continue;
        Instance *recipient = NULL;
        EACH (instance, charts.instances)
            if (!recipient && chart_awaits(instance->chart, common->name))
                recipient = input_home(instance);
        input_add(recipient ? recipient : charts.instances.items[0], common->name, common->at)
            ->is_borrowed = common->conditional;
    }
}

/* ---- From the chart to the comparison. */

static CommonInput *common_add(Comparison *comparison, const char *name, const char *service,
                               Location at) {
    CommonInput *common = common_find(comparison, name, service);
    if (!common) {
        common = NEW(CommonInput);
        *common = (CommonInput){.name = name, .service = service, .at = at};
        PUSH(comparison->inputs, common);
        comparison->grew = true;
    }
    return common;
}

static CommonField *common_child(Comparison *comparison, CommonField *parent, const char *key) {
    EACH (child, parent->children)
        if (string_equal(child->key, key))
            return child;
    CommonField *child = NEW(CommonField);
    child->key = key;
    PUSH(parent->children, child);
    comparison->grew = true;
    return child;
}

static void field_gather(Comparison *comparison, CommonField *common, const Field *field) {
    Constants samples = field_samples(field);
    EACH (sample, samples)
        comparison->grew |= constants_add(&common->samples, sample);
    EACH (child, field->children)
        field_gather(comparison, common_child(comparison, common, child->slot->key), child);
}

static Constants values_list(const FieldSetting *field, const InputSetting *line) {
    Constants values = {0};
    if (!field->values.count && field->high - field->low >= MOST_LISTED_OF_A_RANGE)
        fail_at(line->at,
                "the two `input` lines for '%s' give a field more than %d values that "
                "are no one range; give both charts the same line",
                line->event, MOST_LISTED_OF_A_RANGE);
    for (int64_t number = field->low; !field->values.count && number <= field->high; number++)
        PUSH(values, constant_number((double)number));
    EACH (value, field->values)
        PUSH(values, value);
    return values;
}

/* Gives `all` the values of `more` too, and says whether it lacked any. */
static bool values_join(FieldSetting *all, const FieldSetting *more, const InputSetting *line) {
    if (!all->values.count && !more->values.count && more->low <= all->high + 1 &&
        all->low <= more->high + 1) {
        bool grows = more->low < all->low || more->high > all->high;
        all->low = more->low < all->low ? more->low : all->low;
        all->high = more->high > all->high ? more->high : all->high;
        return grows;
    }
    Constants values = values_list(all, line), added = values_list(more, line);
    int before = values.count;
    Map shown = {0}; /* by their text, since NaN equals nothing */
    EACH (value, values)
        map_add(&shown, constant_show(value));
    EACH (value, added)
        if (map_add(&shown, constant_show(value)))
            PUSH(values, value);
    all->values.items = values.items;
    all->values.count = all->values.capacity = values.count;
    return values.count > before;
}

static bool lies_within(const char *inner, const char *outer) {
    return !*outer ? *inner != '\0' : string_starts(inner, string_format("%s.", outer));
}

static void declared_gather(Comparison *comparison, CommonInput *common, FieldSetting field,
                            const InputSetting *line) {
    EACH (known, common->declared) {
        if (lies_within(known.name, field.name) || lies_within(field.name, known.name))
            fail_at(line->at,
                    "one `input` line for '%s' has an object where the other has a plain "
                    "value; give both charts the same line",
                    line->event);
        if (string_equal(known.name, field.name)) {
            comparison->grew |= values_join(&common->declared.items[known_at], &field, line);
            return;
        }
    }
    PUSH(common->declared, field);
    comparison->grew = true;
}

static bool is_sampled(const Input *input) {
    const Field *payload = input->payload;
    return (input->name && input->name->tests.count) ||
           (payload && !payload->listed && (payload->children.count || !payload->opaque));
}

static void input_gather(Comparison *comparison, const Input *input) {
    CommonInput *common =
        common_add(comparison, input->event->name, input_service(input), input->event->at);
    if (!common->conditional && input_is_conditional(input))
        common->conditional = comparison->grew = true;
    for (int i = 0; input->setting && i < input->setting->fields.count; i++)
        declared_gather(comparison, common, input->setting->fields.items[i], input->setting);
    if (input->payload && !common->declared.count) {
        comparison->grew |= !common->payload;
        common->payload = common->payload ? common->payload : NEW(CommonField);
        field_gather(comparison, common->payload, input->payload);
    }
    if (!comparison->inferred && is_sampled(input))
        comparison->inferred = common;
    comparison->awaits_any |= string_equal(input->descriptor, "*");
}

/* The name that one chart takes for `*` may be one that the other awaits. */
static void other_gather(Comparison *comparison) {
    EACH (instance, charts.instances)
        EACH (transition, instance->chart->transitions)
            EACH (descriptor, transition->events)
                map_add(&comparison->awaited, descriptor);
    const char *name = "other";
    while (map_get(&comparison->awaited, name))
        name = string_format("%s_", name);
    if (comparison->awaits_any)
        common_add(comparison, name, NULL, charts.instances.items[0]->chart->at);
}

static void delays_gather(Comparison *comparison) {
    double shortest = (double)delays()->shortest / time_scale(),
           longest = (double)delays()->longest_stated / time_scale();
    if (shortest > 0 && (comparison->shortest == 0 || shortest < comparison->shortest)) {
        comparison->shortest = shortest;
        comparison->grew = true;
    }
    if (longest > comparison->longest) {
        comparison->longest = longest;
        comparison->grew = true;
    }
}

bool common_gather(Comparison *comparison) {
    Inputs inputs = inputs_all();
    comparison->grew = false;
    EACH (input, inputs)
        input_gather(comparison, input);
    other_gather(comparison);
    delays_gather(comparison);
    if (comparison->grew) /* both charts are lowered again, perhaps with a listed payload */
        comparison->inferred = NULL;
    return comparison->grew;
}
