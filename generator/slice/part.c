/* One walk over the charts fills in every part. It takes the types of variables from the lowering
 * of the whole model. A plain variable is written only where it is assigned. One that holds an
 * object or an unknown value counts as written wherever it is named, which covers aliases, methods
 * and whatever the host may do to it. Naming a function, or an object that holds it, counts as
 * running its body. */
#include "slice/part.h"

#include "analyse/domain.h"
#include "analyse/typos.h"
#include "base/pointer_map.h"
#include "data/name.h"
#include "data/object.h"
#include "data/pass.h"
#include "lower/semantics/transition.h"
#include "read/duration.h"

bool descriptors_overlap(const char *a, const char *b) {
    return descriptor_matches(a, b) || descriptor_matches(b, a);
}

bool descriptors_overlap_any(Names some, const char *other) {
    EACH (descriptor, some)
        if (descriptors_overlap(descriptor, other))
            return true;
    return false;
}

bool emission_reaches(Emission emission, const Instance *instance, Names descriptors) {
    if (instance && (emission.for_host || (emission.recipient && emission.recipient != instance)))
        return false;
    return descriptors_overlap_any(descriptors, emission.name);
}

const char *part_key(const Instance *instance, const char *name) {
    return string_format("%d %s", instance->number, name);
}

static Part *part_add(Partition *partition, Instance *instance) {
    Part *part = NEW(Part);
    *part = (Part){.number = partition->parts.count, .instance = instance};
    PUSH(partition->parts, part);
    return part;
}

/* ---- Events. */

static bool is_addressed(const Instance *instance, const char *target) {
    const char *name = target + (string_starts(target, "#_scxml_") ? strlen("#_scxml_") : 0);
    return string_equal(name, instance->name) || string_equal(name, instance->chart->name) ||
           string_equal(name, instance->chart->stem);
}

static bool takes_time(const Node *delay) {
    double milliseconds = 0;
    return node_string(delay) && duration_parse(node_string(delay), &milliseconds) &&
           milliseconds >= 1;
}

void action_emissions_add(Emissions *emissions, const Instance *sender, const Action *action) {
    const Send *send = &action->send;
    if (action->kind == ACTION_RAISE)
        PUSH(*emissions, (Emission){action->event, sender, .at_once = true});
    if (action->kind != ACTION_SEND || !send->event)
        return;
    const char *target = send->target ? node_string(send->target) : "";
    target += target && *target == '\\';
    Emission emission = {node_string(send->event) ? node_string(send->event) : "*",
                         .at_once = !takes_time(send->delay)};
    emission.queued = emission.at_once && !string_equal(target, "#_internal");
    int before = emissions->count;
    if (target && (!*target || string_equal(target, "#_internal"))) {
        emission.recipient = sender;
        PUSH(*emissions, emission);
        return;
    }
    EACH (instance, charts.instances)
        if (!target || is_addressed(instance, target)) {
            emission.recipient = instance;
            PUSH(*emissions, emission);
        }
    if (emissions->count == before)
        PUSH(*emissions, (Emission){emission.name, .for_host = true});
}

void done_emissions_add(Emissions *emissions, const Instance *instance, const State *state) {
    if (state->kind != STATE_FINAL)
        return;
    for (const State *above = state->parent; above->parent; above = above->parent)
        if (above == state->parent || above->kind == STATE_PARALLEL)
            PUSH(*emissions,
                 (Emission){string_format("done.state.%s", above->id), instance, .at_once = true});
}

/* ---- Expressions and scripts. */

/* The guesses of one expression, or of the eventless guards of one state. */
typedef struct {
    Part *part;
    Names names;  /* on which they may depend */
    bool is_late; /* an action may run between the event and them */
    bool repeats; /* they may be tested twice for one event */
} GuessSite;

typedef struct {
    Partition *partition;
    Map guessed_lines;
    LIST(GuessSite) sites;

    /* Where the walk is. */
    Part *part;
    Instance *instance;
    const State *state;
    Names locals;
    PointerMap walked; /* the functions and objects of this site */
    Names unknowns;    /* the names in this site that are no plain variables */
    bool guesses, names_object, may_act;
} Survey;

static const char *line_key(Location at) {
    return string_format("%p:%d", (const void *)at.source, at.line);
}

static void code_survey(Node *node, void *context);

static void function_survey(Survey *survey, Node *function) {
    Names outer = survey->locals;
    survey->locals = (Names){0};
    code_survey(function, survey);
    survey->locals = outer;
}

/* Walks each function that the slot may hold, however deep. The slot may be NULL. */
static void contents_survey(Survey *survey, const Slot *slot) {
    if (!slot)
        return;
    EACH (tag, slot->type.tags) {
        const Atom *atom = atom_get(tag);
        if (atom->kind == ATOM_FUNCTION && !(*pointer_map_slot(&survey->walked, atom->node))++)
            function_survey(survey, atom->node);
        if (atom->kind != ATOM_OBJECT || (*pointer_map_slot(&survey->walked, atom->object))++)
            continue;
        contents_survey(survey, atom->object->elements);
        EACH (key, atom->object->keys)
            contents_survey(survey, object_find(atom->object, key));
    }
}

static void global_survey(Survey *survey, const char *name, bool is_assigned) {
    Part *part = survey->part;
    const Datamodel *datamodel = survey->instance->datamodel;
    const Slot *slot = datamodel_find(datamodel, name);
    const char *key = part_key(survey->instance, name);
    bool is_shared = slot && (slot_is_unknown(slot) || type_kinds(slot->type) & ATOM_OBJECT);
    names_add(&part->reads, key);
    if (is_assigned || is_shared)
        map_add(&part->writes, key);
    if (!slot || is_shared)
        names_add(&survey->unknowns, key);
    survey->names_object |= is_shared;
    part->reads_event |= string_equal(name, "_event");
    /* Whether a slip is an error or a guess depends on the rest of the chart. */
    part->needs_all |=
        part->instance && (string_among(name, "_data this globalThis eval In") ||
                           (!slot && !name_is_standard(name) && typo_of(name, datamodel->names)));
    contents_survey(survey, slot);
}

static void name_survey(Survey *survey, const char *name, bool is_assigned) {
    if (name && !names_contain(survey->locals, name))
        global_survey(survey, name, is_assigned);
}

static void state_test(Partition *partition, Part *part, const char *id) {
    EACH (instance, charts.instances) {
        const char *own_id = instance_unqualify(instance, id);
        const Map *states = &instance->chart->state_by_id;
        bool is_own = !part->instance || part->instance == instance;
        const State *found[] = {is_own ? map_get(states, id) : NULL,
                                own_id ? map_get(states, own_id) : NULL};
        for (int i = 0; i < COUNT_OF(found); i++)
            if (found[i]) {
                PUSH(part->needs, partition_region(partition, instance, found[i]));
                part->tests_other_chart |= !is_own;
            }
    }
}

static void in_survey(Survey *survey, const Node *node) {
    Part *part = survey->part;
    int before = part->needs.count;
    if (node_string(node->a))
        state_test(survey->partition, part, node_string(node->a));
    if (!node_string(node->a) || (node->unquoted && part->needs.count == before)) {
        part->needs_all = true;
        part->tests_other_chart |= charts.instances.count > 1;
    }
}

static void code_survey(Node *node, void *context) {
    Survey *survey = context;
    Part *part = survey->part;
    if (!node)
        return;
    survey->guesses |= map_get(&survey->guessed_lines, line_key(node->at)) != NULL;
    survey->may_act |= node->kind == NODE_CALL || node->kind == NODE_ASSIGN ||
                       node->kind == NODE_UPDATE || node->kind == NODE_OPAQUE;
    part->has_loop |= node->kind == NODE_LOOP;
    if (callee_name(node))
        map_add(&part->named, callee_name(node));
    const char *field = node->kind == NODE_MEMBER ? node_string(node->b) : NULL;
    if (field && node->a->kind == NODE_NAME && string_equal(node->a->name, "_data")) {
        global_survey(survey, field, false);
        return;
    }
    if (node->kind == NODE_NAME)
        name_survey(survey, node->name, false);
    if (field && !part->instance) /* it may be `chart.variable` */
        global_survey(survey, field, false);
    if (node->kind == NODE_DECLARE)
        name_survey(survey, node->name, true);
    if ((node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE) && location_root(node->a)) {
        if (node->a->kind == NODE_NAME)
            name_survey(survey, node->a->name, true);
        else
            global_survey(survey, location_root(node->a), true);
    }
    if (node->kind == NODE_IN_STATE)
        in_survey(survey, node);
    if (node->kind == NODE_OPAQUE) {
        PUSH(part->opaque_texts, node->text);
        EACH (name, node->names) {
            map_add(&part->named, name);
            global_survey(survey, name, true);
        }
    }
    Names outer = survey->locals;
    if (node->kind == NODE_FUNCTION) {
        survey->locals = function_locals(node);
        survey->locals.capacity = survey->locals.count; /* so that a push makes a copy */
        EACH (name, outer)
            PUSH(survey->locals, name);
    }
    node_each_child(node, code_survey, survey);
    survey->locals = outer;
}

/* ---- Guesses. */

/* Whether the state's code may run twice for one event. */
static bool may_run_twice(const Survey *survey, const State *state) {
    EACH (transition, survey->instance->chart->transitions) {
        const State *domain = transition->events.count ? NULL : transition_domain(transition);
        bool leaves_simply =
            domain && !state->children.count &&
            partition_region(survey->partition, survey->instance, domain) == survey->part;
        if (!transition->events.count && (transition_may_enter(transition, state) ||
                                          (transition->source == state && !leaves_simply)))
            return true;
    }
    return false;
}

static void site_begin(Survey *survey) {
    survey->walked = (PointerMap){0};
    survey->unknowns = (Names){0};
    survey->guesses = survey->names_object = survey->may_act = false;
}

/* A guess that has no name in it is still the same as any other of its text. */
static void site_end(Survey *survey, bool is_late) {
    if (!survey->guesses || !survey->part->instance)
        return;
    if (!survey->unknowns.count)
        PUSH(survey->unknowns, part_key(survey->instance, ""));
    PUSH(survey->sites, (GuessSite){survey->part, survey->unknowns, is_late,
                                    is_late && may_run_twice(survey, survey->state)});
}

static void sites_judge(const Survey *survey) {
    Map counts = {0};
    EACH (site, survey->sites)
        EACH (name, site.names)
            ++*(int *)map_get_or_new(&counts, name, sizeof(int));
    EACH (site, survey->sites)
        EACH (name, site.names) {
            bool is_shared = *(int *)map_get(&counts, name) > 1;
            site.part->shares_guess |= is_shared;
            site.part->remembers |= site.repeats || (site.is_late && is_shared);
        }
}

/* ---- Actions and states. */

static void location_survey(Survey *survey, Node *location) {
    code_survey(location, survey);
    name_survey(survey, location_root(location), true);
}

static void payload_survey(Survey *survey, const Payload *payload) {
    survey->names_object = false;
    code_survey(payload->content, survey);
    EACH (parameter, payload->parameters)
        code_survey(parameter.value, survey);
    survey->part->sends_object |= survey->names_object;
}

/* A <cancel> writes the id of a timer, and the <send> that arms it reads that. */
static const char *timer_key(const Instance *instance, const char *id) {
    return part_key(instance, string_format("timer %s", id ? id : "*"));
}

static void send_survey(Survey *survey, const Send *send) {
    Part *part = survey->part;
    Node *attributes[] = {send->event, send->target, send->type, send->delay};
    for (int i = 0; i < COUNT_OF(attributes); i++)
        code_survey(attributes[i], survey);
    location_survey(survey, send->id_location);
    payload_survey(survey, &send->payload);
    if (send->id || send->id_location) {
        names_add(&part->reads, timer_key(survey->instance, send->id));
        names_add(&part->reads, timer_key(survey->instance, NULL));
    }
    part->has_timers |= send->delay != NULL;
    part->addresses_invoke |=
        send->target && (!node_string(send->target) || strstr(node_string(send->target), "#_"));
}

static void action_survey(Action *action, void *context) {
    Survey *survey = context;
    Part *part = survey->part;
    part->acts = true;
    site_begin(survey);
    survey->guesses = map_get(&survey->guessed_lines, line_key(action->at));
    code_survey(action->value, survey);
    location_survey(survey, action->location);
    location_survey(survey, action->index);
    EACH (branch, action->branches)
        code_survey(branch.condition, survey);
    if (action->kind == ACTION_SEND)
        send_survey(survey, &action->send);
    if (action->kind == ACTION_CANCEL)
        map_add(&part->writes, timer_key(survey->instance, node_string(action->value)));
    action_emissions_add(&part->emissions, survey->instance, action);
    site_end(survey, true);
}

static void eventless_survey(Survey *survey, const State *state) {
    Part *part = survey->part;
    bool varies = false, always_leaves = false;
    site_begin(survey);
    EACH (transition, state->transitions) {
        if (transition->events.count)
            continue;
        Guard guard = transition_guard(survey->instance, transition);
        bool tested_before = part->tests_other_chart;
        part->tests_other_chart = false;
        code_survey(transition->condition, survey);
        varies |= guard.work || guard.may_fail || guard.reads_event || part->tests_other_chart;
        part->tests_other_chart |= tested_before;
        always_leaves |= !transition->condition;
    }
    part->lingers |= varies && !always_leaves;
    site_end(survey, true);
}

static void invoke_survey(Survey *survey, const Invoke *invoke) {
    Part *part = survey->part;
    code_survey(invoke->type, survey);
    code_survey(invoke->source, survey);
    location_survey(survey, invoke->id_location);
    payload_survey(survey, &invoke->payload);
    EACH (parameter, invoke->payload.parameters)
        if (parameter.is_location)
            location_survey(survey, parameter.value);
    PUSH(part->emissions, (Emission){"done.invoke", survey->instance, .at_once = false});
    part->acts = part->has_invokes = true;
    part->lingers |= invoke->has_finalize || invoke->autoforward;
}

static void data_survey(Survey *survey, Data data) {
    const SetSetting *set = datamodel_setting(survey->instance->datamodel, data.name);
    code_survey(data.value, survey);
    code_survey(set ? set->value : NULL, survey);
    global_survey(survey, data.name, true);
}

static bool has_regions(const State *state) {
    bool any = state->kind == STATE_PARALLEL;
    EACH (child, state->children)
        any = any || has_regions(child);
    return any;
}

static void state_survey(Survey *survey, const State *state) {
    Part *part = survey->part = partition_region(survey->partition, survey->instance, state);
    survey->state = state;
    state_walk(state, action_survey, survey);
    eventless_survey(survey, state);
    EACH (transition, state->transitions) {
        part->acts = true;
        PUSH(part->transitions, transition);
        EACH (descriptor, transition->events)
            names_add(&part->awaited, descriptor);
        site_begin(survey);
        code_survey(transition->events.count ? transition->condition : NULL, survey);
        part->guard_may_act |= survey->may_act;
        part->counts_states |=
            transition_guard(survey->instance, transition).has_effects && has_regions(state);
        site_end(survey, false);
    }
    site_begin(survey);
    EACH (invoke, state->invokes)
        invoke_survey(survey, invoke);
    payload_survey(survey, &state->done_data);
    EACH (data, state->data)
        if (survey->instance->chart->late_binding && state->parent)
            data_survey(survey, data);
    site_end(survey, true);
    done_emissions_add(&part->emissions, survey->instance, state);
}

/* No slice drops a definition. It is a part only to link the names in it. */
static void definition_begin(Survey *survey) {
    survey->part = part_add(survey->partition, survey->instance);
    survey->state = survey->instance->chart->root;
    site_begin(survey);
}

static void definitions_survey(Survey *survey) {
    const Chart *chart = survey->instance->chart;
    EACH (state, chart->states)
        EACH (data, state->data)
            if (!chart->late_binding || !state->parent) {
                definition_begin(survey);
                data_survey(survey, data);
                site_end(survey, false);
            }
    EACH (script, chart->script) {
        bool is_block = script->value && script->value->kind == NODE_BLOCK;
        Nodes statements = is_block ? script->value->items : (Nodes){&script->value, 1, 1};
        EACH (statement, statements) {
            definition_begin(survey);
            code_survey(statement, survey);
            bool only_defines = statement && statement->kind == NODE_DECLARE && statement->a &&
                                statement->a->kind == NODE_FUNCTION;
            if (!only_defines)
                site_end(survey, false);
        }
    }
}

static Part **regions_add(Partition *partition, Instance *instance) {
    Part **regions = NEW_ARRAY(Part *, instance->chart->states.count);
    EACH (state, instance->chart->states) {
        Part *around = state->parent ? regions[state->parent->number] : NULL;
        if (around && (state->parent->kind != STATE_PARALLEL || state_is_history(state))) {
            regions[state_at] = around;
            continue;
        }
        Part *region = regions[state_at] = part_add(partition, instance);
        region->top = state;
        if (around)
            PUSH(region->needs, around);
    }
    return regions;
}

Partition partition_make(void) {
    Partition partition = {.regions = NEW_ARRAY(Part **, charts.instances.count)};
    Survey survey = {.partition = &partition};
    EACH (guess, pass.model->guessed)
        map_add(&survey.guessed_lines, line_key(guess.at));
    EACH (instance, charts.instances)
        partition.regions[instance_at] = regions_add(&partition, instance);
    EACH (instance, charts.instances) {
        survey.instance = instance;
        EACH (state, instance->chart->states)
            state_survey(&survey, state);
        definitions_survey(&survey);
    }
    sites_judge(&survey);
    return partition;
}

/* ---- Settings. */

Part *setting_part_add(Partition *partition) {
    return part_add(partition, NULL);
}

void setting_part_read(Partition *partition, Part *part, Node *condition) {
    EACH (instance, charts.instances)
        code_survey(condition,
                    &(Survey){.partition = partition, .part = part, .instance = instance});
}

void setting_part_test(Partition *partition, Part *part, const char *state) {
    state_test(partition, part, state);
}
