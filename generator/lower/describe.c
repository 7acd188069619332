#include "lower/describe.h"

#include "analyse/competitors.h"
#include "analyse/typos.h"
#include "data/datamodel.h"
#include "data/guess.h"
#include "data/pass.h"
#include "lower/events/input.h"
#include "lower/events/unsampled.h"
#include "lower/semantics/transition.h"
#include "lower/structure/configuration.h"
#include "lower/structure/descriptor.h"
#include "lower/structure/regions.h"

/* Whether entering its parent with no target enters this state. */
static bool is_default(const State *state) {
    const State *parent = state->parent;
    if (parent->kind == STATE_PARALLEL || !parent->initial)
        return true;
    const State *target = parent->initial->targets.items[0];
    while (state_is_history(target) && target->parent == parent)
        target = target->initial->targets.items[0];
    return child_toward(parent, target) == state;
}

/* The first instance of the same chart. */
static const Instance *first_copy(const Instance *instance) {
    EACH (other, charts.instances)
        if (other->chart == instance->chart)
            return other;
    return instance;
}

static void states_describe(Instance *instance) {
    bool by_region = pass.settings->semantics != SEMANTICS_SCXML;
    EACH (state, instance->chart->states) {
        if (!state->parent || state_is_history(state))
            continue;
        ModelState described = {
            .id = state->id,
            .chart = charts.instances.count > 1 ? instance->name : NULL,
            .at = state->at,
            .parent = state_index(instance, state->parent),
            .machine = by_region ? region_of_state(instance->chart, state) : instance->number,
            .atomic = !state->children.count,
            .final = state->kind == STATE_FINAL,
            .parallel = state->kind == STATE_PARALLEL,
            .copy_offset = instance->first_state - first_copy(instance)->first_state,
            .initial = is_default(state)};
        described.active = state_indicator(instance, state, &described.value);
        PUSH(pass.model->states, described);
    }
}

static bool handles_only_errors(const Transition *transition) {
    EACH (descriptor, transition->events)
        if (!descriptor_matches("error", descriptor))
            return false;
    return transition->events.count > 0;
}

static void transitions_describe(const Instance *instance) {
    bool prioritised = pass.settings->semantics == SEMANTICS_SCXML;
    const Competitors *competitors = prioritised ? competitors_find(instance->chart) : NULL;
    EACH (transition, instance->chart->transitions) {
        ModelTransition described = {
            .at = transition->at,
            .source = state_index(instance, transition->source),
            .target = transition_targets(transition),
            .event = names_join(transition->events, " "),
            .condition = transition->condition ? transition->condition->text : "",
            .copy_offset = instance->first_transition - first_copy(instance)->first_transition,
            .handles_errors = handles_only_errors(transition),
            .catches_all = names_contain(transition->events, "*")};
        EACH (target, transition->targets)
            if (state_index(instance, target) != NONE)
                PUSH(described.targets, state_index(instance, target));
        if (competitors)
            EACH (competitor, competitors[transition_at])
                PUSH(described.competitors,
                     (ModelCompetitor){transition_index(instance, competitor.transition),
                                       competitor.preempts, competitor.certain});
        PUSH(pass.model->transitions, described);
    }
}

static void events_describe(void) {
    Events events = events_all();
    Inputs inputs = inputs_all();
    PUSH(pass.model->events, (ModelEvent){.name = "", .state = NONE});
    EACH (event, events)
        PUSH(pass.model->events,
             (ModelEvent){event->name, event->at, event->state, event->watcher});
    EACH (input, inputs) {
        const Event *event = input->event;
        if (!input->line)
            PUSH(pass.model->inputs, input_name(input));
        if (string_equal(input->descriptor, "*"))
            pass_assume(string_format("the input '%s' stands for any event that only * matches",
                                      event->name));
    }
}

/* Whether the chart is a collection of states for others to include: it has several at the top
 * level, and no transition leads anywhere. */
static bool is_library(const Chart *chart) {
    EACH (transition, chart->transitions)
        if (transition->targets.count)
            return false;
    return chart->root->children.count > 2 && chart->transitions.count && !pass.settings->closed &&
           !pass.settings->is_slice;
}

static void chart_describe(const Instance *instance) {
    const Chart *chart = instance->chart;
    EACH (note, chart->notes)
        pass_assume(note.at.source
                        ? string_format("%s:%d: %s", note.at.source->path, note.at.line, note.text)
                        : note.text);
    EACH (skipped, chart->skipped)
        pass_skipped(skipped.at, skipped.text);
    bool alone = (chart->fragment || is_library(chart)) && !instance->invoked_by;
    if (alone)
        pass_assume(string_format("'%s' is a part of another chart, and is checked without it",
                                  instance->name));
    pass.model->doubtful |= alone || chart->skipped.count;
}

/* A history stands for its parent, and leads to its default too. */
static void unproved_state_add(const Instance *instance, const State *state) {
    if (state->parent && state_index(instance, state) != NONE)
        PUSH(pass.model->unproved_states, state_index(instance, state));
    if (state_is_history(state))
        EACH (target, state->initial->targets)
            unproved_state_add(instance, target);
}

/* See read/unread.c. What happens in one chart may bear on the transitions of all the others. */
static void unread_describe(void) {
    bool unread = false;
    EACH (instance, charts.instances) {
        unread |= instance->chart->has_unread_control;
        EACH (state, instance->chart->states)
            if (state->unproved)
                unproved_state_add(instance, state);
    }
    for (int i = 0; unread && i < pass.model->transitions.count; i++)
        PUSH(pass.model->unproved_transitions, i);
}

/* An unproved transition to a history may lead to that history's default. The runtime knows only
 * the transition's own targets, and would call the default dead. */
static void unproved_defaults_describe(void) {
    bool *unproved = NEW_ARRAY(bool, pass.model->transitions.count);
    EACH (number, pass.model->unproved_transitions)
        unproved[number] = true;
    EACH (instance, charts.instances)
        EACH (transition, instance->chart->transitions)
            EACH (target, transition->targets)
                if (state_is_history(target) && unproved[transition_index(instance, transition)])
                    unproved_state_add(instance, target);
}

static void remark_warn(const Instance *instance, LurchRule rule, Remark remark, const char *hint) {
    const State *state = state_at_location(instance->chart, remark.at);
    pass_warn((Fault){.rule = rule,
                      .at = remark.at,
                      .message = remark.text,
                      .hint = hint,
                      .state = state_index(instance, state)});
}

/* Several of the reader's passes may remark on one place. The last remark says how it was read. */
static void departures_warn(const Instance *instance, Remarks departures, const char *lead,
                            Map *places) {
    for (int i = departures.count - 1; i >= 0; i--) {
        Remark departure = departures.items[i];
        Location at = departure.at;
        if (map_add(places, string_format("%p:%d:%d", (const void *)at.source, at.line, at.column)))
            remark_warn(instance, LURCH_NONSTANDARD,
                        (Remark){at, string_format("%s%s", lead, departure.text)},
                        "the Recommendation forbids this or leaves it to the platform, so another "
                        "runtime may refuse it or read it otherwise");
    }
}

static void forms_describe(const Instance *instance) {
    const Chart *chart = instance->chart;
    EACH (error, chart->syntax_errors)
        remark_warn(instance, LURCH_SYNTAX, error,
                    "a runtime refuses the chart, or raises error.execution when it gets here");
    if (!pass.settings->standard)
        return;
    Map places = {0};
    departures_warn(instance, chart->skipped, "lurch skips ", &places);
    departures_warn(instance, chart->departures, "", &places);
}

static void typos_describe(void) {
    Charts distinct = {0};
    Instances first_users = {0};
    EACH (instance, charts.instances)
        if (first_copy(instance) == instance) {
            PUSH(distinct, (Chart *)instance->chart);
            PUSH(first_users, instance);
        }
    EventTypos typos = typos_find_events(distinct);
    EACH (typo, typos)
        EACH (instance, first_users)
            if (instance->chart == typo.chart)
                pass_warn((Fault){.rule = LURCH_EVENT_TYPO,
                                  .at = typo.at,
                                  .message = typo.message,
                                  .state = state_index(instance, typo.state),
                                  .event = typo.event});
}

static void ignore_describe(IgnoreSetting setting) {
    Ignore ignore = {setting.at, setting.rule, setting.state, {0}, setting.event};
    EACH (state, pass.model->states)
        if (string_equal(setting.state, state.id) || string_equal(setting.state, "*") ||
            (state.chart &&
             string_equal(setting.state, string_format("%s.%s", state.chart, state.id))))
            PUSH(ignore.states, state_at);
    PUSH(pass.model->ignores, ignore);
}

static void rules_describe(void) {
    Model *model = pass.model;
    EACH (choice, model->choices)
        if (choice.kind == LURCH_CHOICE_GUESS)
            guesses_describe();
}

void model_describe(void) {
    Model *model = pass.model;
    model->name = charts.instances.items[0]->name;
    model->at = charts.instances.items[0]->chart->at;
    model->semantics = pass_semantics_name();
    model->lockstep = pass.settings->semantics == SEMANTICS_SYNC;
    EACH (instance, charts.instances) {
        states_describe(instance);
        transitions_describe(instance);
        chart_describe(instance);
        if (first_copy(instance) == instance)
            forms_describe(instance);
    }
    unread_describe();
    events_describe();
    data_describe();
    inputs_describe();
    typos_describe();
    rules_describe();
    unproved_defaults_describe();
    EACH (ignore, pass.settings->ignores)
        ignore_describe(ignore);
    model->atoms = atoms_show();
}
