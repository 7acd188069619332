/* Each field of the payload is one choice of the model. The runtime knows nothing of JSON, so each
 * choice is named by the text that comes before its value, such as `{"speed": `. Writing the names
 * and the chosen values in turn gives the payload as a trace shows it. */
#include "lower/events/arrival.h"

#include "data/evaluate.h"
#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "lower/events/happening.h"
#include "lower/events/promise.h"
#include "lower/structure/configuration.h"
#include "lower/structure/descriptor.h"

typedef struct {
    Code *code;
    Input *input;
    LurchChoiceKind kind;
    Text json; /* the text since the last choice */
} Arrival;

typedef struct {
    bool made;
    int number;
} FieldChoice;

static FieldChoice *choice_of(const Field *field) {
    TABLE(FieldChoice, choices, ONE_PASS);
    return RECORD(choices, KEY(field));
}

void arrival_mark_guessed(const Field *field) {
    const FieldChoice *choice = choice_of(field);
    if (choice->made)
        pass.model->choices.items[choice->number].guessed = true;
    EACH (child, field->children)
        arrival_mark_guessed(child);
}

static int field_choice_add(const Arrival *arrival, const Field *field, Names labels,
                            int64_t offset) {
    const char *text = string_format("%s of '%s'", field->path, input_line(arrival->input));
    return pass_choice(
        (Choice){.kind = arrival->kind,
                 .guessed = field->sampled || field->stored,
                 .name = arrival->kind == LURCH_CHOICE_FIELD ? text_string(&arrival->json) : text,
                 .text = string_format("a sample value for %s", text),
                 .at = field->at.source ? field->at : arrival->input->event->at,
                 .labels = labels,
                 .offset = offset,
                 .path = field->path});
}

static Expr *field_choose(Arrival *arrival, const Field *field, Names labels, int64_t offset,
                          int64_t count) {
    FieldChoice *choice = choice_of(field);
    if (!choice->made)
        *choice = (FieldChoice){true, field_choice_add(arrival, field, labels, offset)};
    Variable *chosen = pass_variable("payload", ROLE_SCRATCH, 0, count - 1);
    arrival->json = (Text){0};
    code_choose(arrival->code, chosen, choice->number, expr_integer(count));
    return expr_variable(chosen);
}

static Value constants_choose(Arrival *arrival, const Field *field, const Constant *items,
                              int count) {
    Names labels = {0};
    Values values = {0};
    for (int i = 0; i < count; i++) {
        PUSH(labels, constant_show(items[i]));
        PUSH(values, value_constant(items[i]));
    }
    return count ? value_by_key(field_choose(arrival, field, labels, 0, count), NULL, values)
                 : value_nothing();
}

static const Node *example_member(const Node *example, const char *key) {
    if (example && example->kind == NODE_OBJECT)
        EACH (name, example->names)
            if (string_equal(name, key))
                return example->items.items[name_at];
    return NULL;
}

/* The payload that the trace being replayed first gives the input, or NULL. */
static const Node *example_find(const Input *input) {
    if (pass.payloads_given)
        EACH (line, *charts.trace)
            if (line.payload && string_equal(line.name, input->event->name))
                return line.payload;
    return NULL;
}

/* An opaque field is unknown. But when a trace gives the payloads, an unknown value here would make
 * unknown every variable that it is stored in, even for the trace's own values. So the field then
 * takes a value from the trace. */
static Value opaque_value(Arrival *arrival, const Field *field, const Node *example) {
    bool whole = field == arrival->input->payload;
    if (!whole)
        text_print(&arrival->json, "0");
    if (!pass.payloads_given)
        return value_unknown();
    if (example && example->kind == NODE_CONSTANT)
        return value_constant(example->constant);
    return whole ? value_undefined() : value_constant(constant_number(0));
}

static Value leaf_choose(Arrival *arrival, const Field *field, const Node *example) {
    const FieldSetting *declared = field->declared;
    if (declared && declared->values.count)
        return constants_choose(arrival, field, declared->values.items, declared->values.count);
    if (declared)
        return value_number(expr_plus(field_choose(arrival, field, (Names){0}, declared->low,
                                                   declared->high - declared->low + 1),
                                      declared->low));
    if (field->opaque)
        return opaque_value(arrival, field, example);
    Constants samples = field_samples(field);
    pass_assume("a payload field takes the constants that it is compared with, and the whole "
                "numbers next to them");
    return constants_choose(arrival, field, samples.items, samples.count);
}

static void field_arrive(Arrival *arrival, const Field *field, const Node *example) {
    payload_add_slot(arrival->input->event->payload, field->slot);
    slot_store(arrival->code, field->slot, NULL,
               field->object ? value_atom(field->object->tag)
                             : leaf_choose(arrival, field, example));
    EACH (child, field->children) {
        text_print(&arrival->json, "%s%s: ", child_at ? ", " : "{", string_quote(child->slot->key));
        field_arrive(arrival, child, example_member(example, child->slot->key));
    }
    if (field->children.count)
        text_print(&arrival->json, "}");
}

/* The payload is the JSON on the input's line of the trace. */
static void traced_arrive(Code *code, const Input *input) {
    const Event *event = input->event;
    Context context = {.instance = event->recipient, .state = event->recipient->chart->root};
    TryBlock try_block;
    Scope outer = chart_scope(&context, code), scope = scope_try(&outer, &try_block);
    scope.use = USE_DATA;
    slot_store(scope.code, event->payload->data, NULL, evaluate(&scope, input->line->payload));
    scope_end_try(&outer, &try_block);
}

const char *arrival_lower(Code *code, Input *input, LurchChoiceKind kind) {
    Arrival arrival = {code, input, kind, {0}};
    if (input->payload)
        field_arrive(&arrival, input->payload, example_find(input));
    else if (input->event->payload)
        traced_arrive(code, input);
    code_set(code, event_variable(), input->event->number);
    return kind == LURCH_CHOICE_FIELD ? text_string(&arrival.json) : "";
}

Expr *arrival_is_possible(const Input *input) {
    Expr *possible =
        expr_integer((!input->services.count && !input->is_borrowed) || input->setting);
    EACH (service, input->services)
        possible = expr_or(possible, expr_is(expr_variable(service->status), INVOCATION_HOSTED));
    possible = expr_and(possible, input_may_answer(input));
    return input->setting && input->setting->when
               ? expr_and(possible, setting_condition(input->setting->when))
               : possible;
}

Expr *input_is_heard(const Input *input) {
    Variable *phase = input->event->recipient->phase;
    return phase ? expr_not(expr_is(expr_variable(phase), PHASE_STARTING)) : expr_integer(1);
}

Expr *input_is_awaited(const Input *input) {
    const Event *event = input->event;
    Exprs sources = {0};
    EACH (instance, charts.instances) {
        if (instance != event->recipient && input_home(instance) != event->recipient)
            continue;
        Transitions waiting = descriptor_transitions(descriptor_find(instance->chart, event->name));
        EACH (transition, waiting)
            PUSH(sources, state_is_active(instance, transition->source));
    }
    return expr_any(sources);
}

Expr *input_matters_to_settings(const Input *input) {
    if (input_is_answer(input) || happening_is_named(HAPPENING_DROPPED, input->event))
        return expr_integer(1);
    if (pass.settings->comparison && input_is_conditional(input))
        return expr_integer(1); /* the other chart may notice it */
    bool is_got = happening_is_named(HAPPENING_GOT, input->event);
    if (is_got)
        pass_assume(string_format("'%s' arrives only where a state awaits it; to try it anywhere, "
                                  "name it in `Dropped`",
                                  input->event->name));
    return is_got || input_is_fair(input) || pass.settings->for_tests ? input_is_awaited(input)
                                                                      : expr_integer(0);
}
