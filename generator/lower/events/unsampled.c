/* The search gives an inferred input one name, and a few samples for each field. An *odd* value is
 * any other that the chart's tests can tell from all of those: a fraction, a missing field, another
 * suffix of the name. Trying odd values would report errors that no sensible host causes, so they
 * are left out, and cost `exact`.
 *
 * They may also reach parts that the samples do not. Often it is plain that they cannot, since the
 * guards turn them away just as they do some sample. Where it is not, a run may differ from there
 * on in any way, and only a transition whose guard is impossible is still called dead. */
#include "lower/events/unsampled.h"

#include "base/pointer_map.h"
#include "data/pass.h"
#include "lower/events/arrival.h"
#include "lower/events/guard_logic.h"
#include "lower/events/input_setting.h"
#include "lower/structure/descriptor.h"

#include <math.h>

/* An odd value of one field. */
typedef struct {
    const Field *field;
    Specimen value;
} Oddity;

typedef LIST(Oddity) Oddities;

static Fields fields_of(const Input *input) {
    Fields fields = {0};
    if (input->payload && !input->payload->listed)
        fields = field_and_members(input->payload);
    if (input->name)
        PUSH(fields, input->name);
    return fields;
}

static Specimens specimens_tried(const Input *input, const Field *field) {
    Specimens tried = {0};
    Constants samples = field->is_name || field->object ? (Constants){0} : field_samples(field);
    if (field->is_name)
        PUSH(samples, constant_string(input->event->name));
    if (field->object)
        PUSH(tried, (Specimen){constant_string("[object Object]"), true});
    EACH (sample, samples)
        PUSH(tried, (Specimen){.constant = sample});
    return tried;
}

/* A name that the descriptor matches, and that the chart compares with nothing. */
static Specimen name_unseen(const Input *input) {
    const char *name = string_format("%s.other", input->event->name);
    while (constants_contain(input->name->compared, constant_string(name)))
        name = string_format("%s_", name);
    return (Specimen){.constant = constant_string(name)};
}

static Specimens values_untried(const Input *input, const Field *field) {
    Specimens values = {0}, untried = {0}, tried = specimens_tried(input, field);
    if (field->object) {
        /* A true value of any other kind acts as an object whose members are odd. */
        PUSH(untried, (Specimen){.constant = {.kind = CONSTANT_UNDEFINED}});
        if (field->tested)
            PUSH(untried, (Specimen){.constant = constant_number(0)});
    } else if (field->is_name) {
        PUSH(values, name_unseen(input));
    } else if (!field->opaque && !field->sampled) {
        values = specimens_for(field->tests);
    }
    EACH (value, values)
        if (!specimen_is_covered(value, tried, field->tests))
            PUSH(untried, value);
    return untried;
}

static bool is_missing(Oddity oddity) {
    return oddity.value.constant.kind == CONSTANT_UNDEFINED;
}

static Suppositions samples_suppose(const Input *input) {
    Suppositions supposed = {0};
    Fields fields = fields_of(input);
    EACH (field, fields)
        PUSH(supposed, (Supposition){field->path, specimens_tried(input, field), false});
    return supposed;
}

static Suppositions oddity_suppose(Oddity oddity) {
    Suppositions supposed = {0};
    Fields fields = field_and_members((Field *)oddity.field);
    EACH (field, fields) {
        Supposition each = {field->path, .may_throw = field != oddity.field && is_missing(oddity)};
        if (field == oddity.field)
            PUSH(each.values, oddity.value);
        PUSH(supposed, each);
    }
    return supposed;
}

static bool is_guard_on_event(Context reader) {
    return reader.kind == CONTEXT_GUARD && reader.transition && reader.transition->events.count;
}

/* Whether the reader is a guard on the event that reads it, or the actions behind one. */
static bool is_guarded(Context reader) {
    return reader.transition && reader.transition->events.count &&
           guard_reads_event(reader.instance, reader.transition);
}

/* One chart's guards on the event, and its other readers, in a list of readers. */
typedef struct {
    Transitions transitions;
    bool reads;      /* the chart has a reader in the list */
    bool guard_all;  /* every other reader is behind one of them */
    Readers sources; /* one of the guards for each state that has any */
    Readers others;  /* the chart's readers that are behind no such guard */
} Guards;

static Guards guards_gather(const Readers *readers, const Instance *instance) {
    Guards guards = {.guard_all = true};
    PointerMap sources = {0};
    EACH (reader, *readers) {
        guards.guard_all &= reader.instance == instance && is_guarded(reader);
        if (reader.instance != instance)
            continue;
        guards.reads = true;
        if (!is_guarded(reader))
            PUSH(guards.others, reader);
        if (!is_guard_on_event(reader))
            continue;
        PUSH(guards.transitions, (Transition *)reader.transition);
        if ((*pointer_map_slot(&sources, reader.state))++ == 0)
            PUSH(guards.sources, reader);
    }
    return guards;
}

static Guards guards_among(const Readers *readers, const Instance *instance) {
    TABLE(Guards, known, ONE_PASS);
    return MEMOIZED(known, KEY(readers, instance), guards_gather(readers, instance));
}

/* Whether only guards see the value, and it fails them all with no error, as some sample does. */
static bool acts_as_a_sample(const Input *input, Oddity oddity) {
    ReaderLists lists = input_readers(input);
    Suppositions supposed = oddity_suppose(oddity);
    Transitions guarded = {0};
    const Instance *instance = input->event->recipient;
    EACH (readers, lists) {
        Guards guards = guards_among(readers, instance);
        if (!guards.guard_all || !guards_all_fail(instance->chart, guards.transitions, supposed))
            return false;
        if (lists.count == 1)
            guarded = guards.transitions;
        else
            EACH (transition, guards.transitions)
                PUSH(guarded, transition);
    }
    return guards_can_all_fail(instance->chart, guarded, samples_suppose(input));
}

static Oddities oddities_find(const Input *input, Fields fields) {
    Oddities oddities = {0};
    EACH (field, fields) {
        Specimens values = values_untried(input, field);
        EACH (value, values)
            if (!acts_as_a_sample(input, (Oddity){field, value}))
                PUSH(oddities, (Oddity){field, value});
    }
    return oddities;
}

/* Given that all the guards which read the input fail: whether the event then does nothing in the
 * reader's state, or does what it would for some sample. */
static bool failure_is_tried(const Input *input, Context reader) {
    const Chart *chart = reader.instance->chart;
    Transitions reading = {0},
                beside = descriptor_transitions_beside(descriptor_find(chart, input->event->name),
                                                       reader.transition->source);
    EACH (transition, beside)
        if (guard_reads_event(reader.instance, transition))
            PUSH(reading, transition);
    return (reading.count == beside.count && charts.instances.count == 1) ||
           guards_can_all_fail(chart, reading, samples_suppose(input));
}

static bool may_read_event(Node *node) {
    return node && (node_contains_named(node, NODE_NAME, "_event") ||
                    node_contains(node, NODE_CALL) || node_contains(node, NODE_OPAQUE));
}

/* Whether the action copies a field to a variable, and no other variable gets that field. `copied`
 * maps the fields seen so far to their variables. */
static bool is_only_copy(const Action *assign, Map *copied) {
    const char *path = assign->value ? node_path(assign->value) : NULL;
    if (!path || !string_starts(path, "_event.data."))
        return false;
    if (!map_get(copied, path))
        map_put(copied, path, assign->location);
    return string_equal(((Node *)map_get(copied, path))->name, assign->location->name);
}

/* Whether all that the block does from its first read of _event is to log, and to copy fields.
 * Cutting such a block short leaves old values in the variables, and samples could have put the
 * like there. */
static bool block_only_copies(Block block, Map *copied) {
    bool begun = false;
    EACH (action, block) {
        bool assigns = action->kind == ACTION_ASSIGN && action->location->kind == NODE_NAME;
        bool logs =
            action->kind == ACTION_LOG && !(action->value && node_has_side_effects(action->value));
        begun |=
            may_read_event(action->value) || !(assigns || logs || action->kind == ACTION_RAISE);
        if (begun && !logs && !(assigns && is_only_copy(action, copied)))
            return false;
    }
    return true;
}

static bool reader_only_copies(Context reader, Map *copied) {
    if (reader.kind == CONTEXT_TRANSITION)
        return reader.transition && block_only_copies(reader.transition->body, copied);
    if ((reader.kind != CONTEXT_ENTRY && reader.kind != CONTEXT_EXIT) ||
        !payload_is_empty(&reader.state->done_data))
        return false;
    Blocks blocks = reader.kind == CONTEXT_ENTRY ? reader.state->on_entry : reader.state->on_exit;
    EACH (block, blocks)
        if (!block_only_copies(block, copied))
            return false;
    return true;
}

/* Whether the guards fail for the odd value, and the event then does nothing new. */
static bool guards_turn_away(const Input *input, const Chart *chart, Guards guards,
                             Suppositions supposed) {
    TABLE(bool, tried, ONE_PASS);
    if (guards_may_hold(chart, guards.transitions, supposed))
        return false;
    EACH (reader, guards.sources)
        if (!MEMOIZED(tried, KEY(input, reader.instance, reader.state),
                      failure_is_tried(input, reader)))
            return false;
    return true;
}

/* Whether the odd value can reach nothing that the samples do not. */
static bool is_harmless(const Input *input, Oddity oddity) {
    ReaderLists lists = input_readers(input);
    Suppositions supposed = oddity_suppose(oddity);
    Map copied = {0};
    bool guarded = false, throws = oddity.field->object && is_missing(oddity);
    EACH (readers, lists)
        EACH (instance, charts.instances) {
            Guards guards = guards_among(readers, instance);
            if (!guards.reads)
                continue;
            guarded |= guards.transitions.count > 0;
            if ((throws && chart_awaits(instance->chart, "error.execution")) ||
                !guards_turn_away(input, instance->chart, guards, supposed))
                return false;
            EACH (reader, guards.others)
                if (!reader_only_copies(reader, &copied))
                    return false;
        }
    return !copied.count || (throws && !guarded);
}

/* Whether the odd value may pass a guard that no sample does. A chart that waits at that guard
 * then only seems to be stuck. */
static bool opens_a_guard(const Input *input, Oddity oddity) {
    ReaderLists lists = input_readers(input);
    Suppositions odd = oddity_suppose(oddity), samples = samples_suppose(input);
    EACH (readers, lists)
        EACH (instance, charts.instances)
            if (guard_holds_only_for(instance->chart, guards_among(readers, instance).transitions,
                                     odd, samples))
                return true;
    return false;
}

static void transitions_leave_unproved(void) {
    bool prioritised = pass.settings->semantics == SEMANTICS_SCXML;
    EACH (instance, charts.instances)
        EACH (transition, instance->chart->transitions)
            if (!transition_is_impossible(instance->chart, transition, prioritised))
                PUSH(pass.model->unproved_transitions, transition_index(instance, transition));
}

/* Lists the input as guessed, with the setting that would make it exact. */
static void gap_report(const Input *input, const Field *field, const char *gap) {
    pass_guessed(field->at.source ? field->at : input->event->at,
                 string_format("%s of '%s': %s; for an exact input, %s: %s", field->path,
                               input->event->name, gap,
                               input->setting ? "change its line to" : "add",
                               input_setting_spell(input, true)));
}

/* Reports the first odd value of a plain field, which says more than that an object is missing. */
static void oddities_report(const Input *input, Oddities oddities) {
    Oddity oddity = oddities.items[0];
    EACH (each, oddities)
        if (oddity.field->object && !each.field->object)
            oddity = each;
    const char *value = is_missing(oddity) ? "missing" : specimen_show(oddity.value);
    gap_report(input, oddity.field, string_format("it may be %s, which is not tried", value));
}

/* Reports the most telling way in which the input is not exact, and says whether there is one. */
static bool input_report(const Input *input, Fields fields, Oddities oddities) {
    EACH (field, fields)
        if (field->sampled && !field->opaque) {
            pass.model->sampled = true;
            gap_report(input, field,
                       field->is_name ? "only one name stands for its descriptor"
                                      : "only sample values are tried");
            return true;
        }
    if (oddities.count) {
        oddities_report(input, oddities);
        return true;
    }
    EACH (field, fields)
        if (field->stored && !field->opaque && !field->is_name) {
            gap_report(input, field, "it is stored, so its samples count as guesses");
            return true;
        }
    return false;
}

static double payloads_count(const Field *field) {
    const FieldSetting *declared = field->declared;
    if (declared)
        return declared->values.count ? declared->values.count
                                      : (double)(declared->high - declared->low + 1);
    double count = field->children.count ? 1 : fmax(1, field_samples(field).count);
    EACH (child, field->children)
        count *= payloads_count(child);
    return count;
}

void inputs_describe(void) {
    Model *model = pass.model;
    Inputs inputs = inputs_all();
    PointerMap reported = {0};
    bool harmless = true;
    EACH (input, inputs) {
        Fields fields = fields_of(input);
        Oddities oddities = oddities_find(input, fields);
        model->has_odd_inputs |= oddities.count > 0;
        model->most_payloads =
            fmax(model->most_payloads, input->payload ? payloads_count(input->payload) : 1);
        /* The line for an input stops names being inferred from it, so those need lines too. */
        if (input_report(input, fields, oddities))
            *pointer_map_slot(&reported, input) = true;
        else if (input->named_by && *pointer_map_slot(&reported, input->named_by))
            pass_guessed(input->event->at,
                         string_format("the input '%s' is inferred from '%s'; to keep it, add: %s",
                                       input->event->name, input->named_by->event->name,
                                       input_setting_spell(input, true)));
        EACH (oddity, oddities) {
            harmless = harmless && !model->sampled && is_harmless(input, oddity);
            if (opens_a_guard(input, oddity))
                arrival_mark_guessed(oddity.field);
        }
    }
    if (!harmless && !model->sampled)
        transitions_leave_unproved();
}
