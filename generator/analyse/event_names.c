#include "analyse/event_names.h"

#include <string.h>

enum { MOST_PREFIXES = 32 };

typedef struct {
    EventNames names;
    Map by_name;
    Map chart_names;
    bool is_system;
    const Chart *chart;
    const State *state;
} Survey;

Names event_prefixes(const char *name) {
    Names prefixes = {0};
    for (const char *dot = name; prefixes.count < MOST_PREFIXES && (dot = strchr(dot, '.')); dot++)
        if (dot > name)
            PUSH(prefixes, string_slice(name, (size_t)(dot - name)));
    return prefixes;
}

static EventName *name_find(Survey *survey, const char *name) {
    EventName *event = map_get(&survey->by_name, name);
    if (!event) {
        event = NEW(EventName);
        *event = (EventName){.name = name, .number = survey->names.count};
        map_put(&survey->by_name, name, event);
        PUSH(survey->names, event);
    }
    return event;
}

static EventName *name_use(Survey *survey, const char *name, Location at) {
    EventName *event = name_find(survey, name);
    if (event->uses++ == 0) {
        event->at = at;
        event->chart = survey->chart;
        event->state = survey->state;
    }
    return event;
}

static const char *literal_of(const Node *node) {
    return node && node->kind == NODE_CONSTANT ? node->constant.string : NULL;
}

static bool stays_in_system(const Survey *survey, const Send *send) {
    const char *type = literal_of(send->type);
    if (send->type && !(type && (string_equal(type, "scxml") || strstr(type, "SCXMLEvent"))))
        return false;
    const char *target = send->target ? literal_of(send->target) : "";
    if (!target)
        return false;
    return !*target || string_equal(target, "#_internal") ||
           (survey->is_system && string_starts(target, "#_")) ||
           map_get(&survey->chart_names, target);
}

static void action_survey(Action *action, void *context) {
    Survey *survey = context;
    const char *name = action->kind == ACTION_RAISE ? action->event : NULL;
    if (action->kind == ACTION_SEND && stays_in_system(survey, &action->send))
        name = literal_of(action->send.event);
    if (name)
        name_use(survey, name, action->at)->sent = true;
}

static void state_survey(Survey *survey, const State *state) {
    survey->state = state;
    state_walk(state, action_survey, survey);
    EACH (transition, state->transitions)
        EACH (descriptor, transition->events)
            if (!string_equal(descriptor, "*"))
                name_use(survey, descriptor, transition->at)->awaited = true;
    if (state->parent && state->children.count)
        name_find(survey, string_format("done.state.%s", state->id))->sent = true;
    EACH (invoke, state->invokes)
        if (invoke->id)
            name_find(survey, string_format("done.invoke.%s", invoke->id))->sent = true;
}

static void prefixes_match(const Survey *survey) {
    EventNames matched = {0};
    EventNames matching = {0};
    EACH (event, survey->names) {
        Names prefixes = event->sent ? event_prefixes(event->name) : (Names){0};
        EACH (prefix, prefixes) {
            EventName *descriptor = map_get(&survey->by_name, prefix);
            if (descriptor && descriptor->awaited) {
                PUSH(matched, event);
                PUSH(matching, descriptor);
            }
        }
    }
    EACH (event, matched)
        event->awaited = matching.items[event_at]->sent = true;
}

EventNames event_names_of(Charts charts) {
    Survey survey = {.is_system = charts.count > 1};
    EACH (chart, charts) {
        if (chart->name)
            map_put(&survey.chart_names, chart->name, chart);
        if (chart->stem)
            map_put(&survey.chart_names, chart->stem, chart);
    }
    EACH (chart, charts) {
        survey.chart = chart;
        EACH (state, chart->states)
            state_survey(&survey, state);
    }
    name_find(&survey, "error.execution")->sent = true;
    name_find(&survey, "error.communication")->sent = true;
    prefixes_match(&survey);
    return survey.names;
}
