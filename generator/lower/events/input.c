#include "lower/events/input.h"

#include "data/pass.h"
#include "lower/structure/descriptor.h"
#include "read/line.h"

#include <string.h>

static Inputs *inputs_list(void) {
    TABLE(Inputs, inputs, UNTIL_RESTART);
    return ONLY_RECORD(inputs);
}

Inputs inputs_all(void) {
    return *inputs_list();
}

static Inputs *inputs_named(const char *name) {
    TABLE(Inputs, by_name, UNTIL_RESTART);
    return RECORD(by_name, TEXT_KEY(name, NULL));
}

Inputs inputs_with_name(const char *name) {
    return *inputs_named(name);
}

Input *input_find(const Instance *recipient, const char *name) {
    EACH (input, *inputs_named(name))
        if (input->event->recipient == recipient)
            return input;
    return NULL;
}

static Input *input_new(Instance *recipient, const char *name, Location at) {
    Input *input = NEW(Input);
    Inputs *all = inputs_list();
    input->event = event_add(
        (Event){.name = name, .at = at, .state = NONE, .recipient = recipient, .input = input});
    event_reaches(input->event, recipient);
    PUSH(*all, input);
    return input;
}

Input *input_add(Instance *recipient, const char *name, Location at) {
    Input *input = input_find(recipient, name);
    if (!input) {
        Inputs *namesakes = inputs_named(name);
        input = input_new(recipient, name, at);
        PUSH(*namesakes, input);
    }
    return input;
}

Instance *input_home(Instance *instance) {
    while (instance->invoked_by && instance->invoked_by->invoke->autoforward)
        instance = instance->invoked_by->parent;
    return instance;
}

const char *input_line(const Input *input) {
    const Event *event = input->event;
    if (input->line)
        return input->line->text;
    int others = 0;
    EACH (namesake, *inputs_named(event->name))
        others += namesake != input && !namesake->event->recipient->invoked_by;
    const char *name = line_word_spell(event->name);
    return others || event->recipient->invoked_by
               ? string_format("@to %s %s", line_word_spell(event->recipient->name), name)
               : name;
}

const char *input_name(const Input *input) {
    const Event *event = input->event;
    return string_starts(input_line(input), "@to ")
               ? instance_qualify(event->recipient, event->name)
               : event->name;
}

static void payload_attach(Input *input) {
    input->event->payload = payload_slots_of(input, NULL, input->event->at);
}

Field *input_payload(Input *input) {
    if (input->payload)
        return input->payload;
    payload_attach(input);
    input->payload = field_new(input->event->name, "_event.data", input->event->payload->data);
    return input->payload;
}

bool input_is_conditional(const Input *input) {
    return input->setting ? input->setting->when != NULL : input->services.count > 0;
}

void input_infer_from_use(Input *input, Slot *name) {
    if (input->descriptor && !input->setting && !input->name) {
        input->name = field_new(input->event->name, "_event.name", name);
        input->name->is_name = true;
        input->name->descriptor = input->descriptor;
    }
    if (!input->line)
        input_payload(input);
}

static ReaderLists *readers_of(const Input *input) {
    TABLE(ReaderLists, lists, ONE_PASS);
    return RECORD(lists, KEY(input));
}

ReaderLists input_readers(const Input *input) {
    return *readers_of(input);
}

static bool *reading_flag(const Instance *instance, const Transition *transition) {
    TABLE(bool, reads, ONE_PASS);
    return RECORD(reads, KEY(instance, transition));
}

bool guard_reads_event(const Instance *instance, const Transition *transition) {
    return *reading_flag(instance, transition);
}

void inputs_note_reader(Events events, const Context *context) {
    if (pass.learned || !events.count)
        return; /* only the model that is kept is described */
    TABLE(Readers, lists, ONE_PASS);
    TABLE(int, times, ONE_PASS);
    Readers *readers =
        RECORD(lists, events.count == 1 ? KEY(events.items[0])
                                        : KEY(events.items, events.items + events.count));
    Key place = {.of = {readers, context->instance, context->state, context->transition},
                 .number = context->kind};
    if ((*RECORD(times, place))++)
        return;
    for (int i = 0; i < events.count && !readers->count; i++)
        if (events.items[i]->input) {
            ReaderLists *known = readers_of(events.items[i]->input);
            PUSH(*known, readers);
        }
    PUSH(*readers, *context);
    if (context->kind == CONTEXT_GUARD)
        *reading_flag(context->instance, context->transition) = true;
}

void input_declare_field(Input *input, const FieldSetting *setting) {
    Field *field = input_payload(input);
    field->listed = true;
    for (const char *path = setting->name; *path; path += *path == '.') {
        size_t length = strcspn(path, ".");
        field = field_child(field, string_slice(path, length));
        path += length;
    }
    field->declared = setting;
}

static bool awaits(const Instance *instance, const char *name) {
    return chart_awaits(instance->chart, name);
}

static void input_declare(const InputSetting *setting, Instance *recipient, const char *name) {
    Input *input = input_add(recipient, name, setting->at);
    if (input->setting && input->setting != setting)
        fail_at(setting->at, "the input '%s' is declared twice", setting->event);
    input->setting = setting;
    for (int i = 0; i < setting->fields.count; i++)
        input_declare_field(input, &setting->fields.items[i]);
}

/* Gives the input to each chart that awaits it, and says whether any does. If `qualified`, the
 * setting's event must start with that chart's name. */
static bool setting_declare(const InputSetting *setting, bool qualified) {
    bool declared = false;
    EACH (instance, charts.instances) {
        const char *name =
            qualified ? instance_unqualify(instance, setting->event) : setting->event;
        if (!name)
            continue;
        if (awaits(instance, name))
            input_declare(setting, input_home(instance), name);
        declared |= awaits(instance, name);
    }
    return declared;
}

void inputs_declare(void) {
    EACH (each, pass.settings->inputs) {
        const InputSetting *setting = &pass.settings->inputs.items[each_at];
        bool is_system = charts.instances.count > 1;
        if (!(is_system && setting_declare(setting, true)) && !setting_declare(setting, false))
            pass_assume(string_format("no transition awaits the input '%s'", each.event));
    }
}

static void result_add(Invocation *service, const char *name) {
    Input *input = input_add(service->parent, name, service->invoke->at);
    EACH (known, input->services)
        if (known == service)
            return;
    if (!input->services.count) {
        input->event->invoke_id = service->id;
        input->event->type = EVENT_PLATFORM;
    }
    PUSH(input->services, service);
    pass.learned = true;
}

static void failures_add(Invocation *service, const State *state) {
    EACH (transition, state->transitions)
        EACH (descriptor, transition->events)
            if (string_starts(descriptor, "error") && event_is_standard(descriptor))
                result_add(service,
                           string_equal(descriptor, "error") ? "error.platform" : descriptor);
}

void inputs_add_results(Invocation *service) {
    const State *state = service->state;
    const char *done = string_format("done.invoke.%s", service->id);
    if (awaits(service->parent, done))
        result_add(service, done);
    for (const State *above = state->parent; above; above = above->parent)
        failures_add(service, above);
    for (int below = state->number; below <= state->last; below++)
        failures_add(service, service->parent->chart->states.items[below]);
}

/* Whether the name cannot be an input's: a chart or the processor makes it, or a trace cannot spell
 * it. */
static bool is_made_inside(const Instance *instance, const char *name) {
    Events events = events_of_instance(instance);
    EACH (event, events)
        if (event->sender && string_equal(event->name, name))
            return true;
    return event_is_standard(name) || !*name || strpbrk(name, " \t\r\n") || strchr("+@#", *name);
}

/* Gives the name an input of its own, if this inferred one stands for it. */
static void input_narrow(const Input *input, const char *name) {
    Instance *recipient = input->event->recipient;
    if (name && descriptor_matches(input->descriptor, name) && !input_find(recipient, name) &&
        !is_made_inside(recipient, name))
        input_add(recipient, name, input->event->at)->named_by = input;
}

void inputs_add_compared_names(void) {
    Inputs inputs = inputs_all();
    EACH (input, inputs)
        for (int i = 0; input->name && i < input->name->compared.count; i++)
            input_narrow(input, input->name->compared.items[i].string);
}

/* `Got('key.up')` makes that an input of its own where the chart awaits `key`. Not so for `*`, or
 * any misspelt name would pass. */
void inputs_add_named(void) {
    Inputs inputs = inputs_all();
    EACH (claim, pass.settings->claims)
        EACH (happening, claim.happenings)
            EACH (input, inputs)
                if ((happening.kind == HAPPENING_GOT || happening.kind == HAPPENING_DROPPED) &&
                    input->descriptor && !string_equal(input->descriptor, "*"))
                    input_narrow(input, happening.name);
}

static Instance *traced_recipient(const TraceLine *line) {
    if (line->chart) {
        Instance *named = instance_named(line->chart);
        if (!named)
            pass_defer_error(line->at, string_format("no chart is named '%s'", line->chart));
        return named;
    }
    EACH (namesake, *inputs_named(line->name))
        if (!namesake->event->recipient->invoked_by)
            return namesake->event->recipient;
    for (int i = 0; i < charts.top_count; i++)
        if (awaits(charts.instances.items[i], line->name))
            return charts.instances.items[i];
    return charts.instances.items[0];
}

/* Whether the input's ordinary move can replay the line. */
static bool has_own_move(const Input *input, const TraceLine *line) {
    const Field *payload = input ? input->payload : NULL;
    bool is_unknown = payload && payload->opaque && !pass.payloads_given;
    return input && pass.settings->semantics == SEMANTICS_SCXML &&
           string_equal(input_line(input), line->text) && (!payload || is_unknown);
}

static Input *traced_new(const TraceLine *line, Instance *recipient, const Input *usual) {
    Input *traced = input_new(recipient, line->name, line->at);
    traced->line = line;
    if (line->payload)
        payload_attach(traced);
    if (usual) {
        traced->event->invoke_id = usual->event->invoke_id;
        traced->event->type = usual->event->type;
        EACH (service, usual->services)
            PUSH(traced->services, service);
    }
    return traced;
}

void inputs_add_traced(void) {
    TABLE(Input *, by_line, UNTIL_RESTART);
    for (int i = 0; charts.trace && i < charts.trace->count; i++) {
        const TraceLine *line = &charts.trace->items[i];
        Instance *recipient = line->kind == TRACE_EVENT ? traced_recipient(line) : NULL;
        const Input *usual = recipient ? input_find(recipient, line->name) : NULL;
        if (recipient && !has_own_move(usual, line))
            (void)MEMOIZED(by_line, TEXT_KEY(line->text, recipient),
                           traced_new(line, recipient, usual));
    }
}
