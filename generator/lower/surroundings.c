#include "lower/surroundings.h"

#include "analyse/domain.h"
#include "analyse/typos.h"
#include "data/condition.h"
#include "data/pass.h"
#include "lower/configuration.h"
#include "lower/delivery.h"
#include "lower/system_variable.h"
#include "read/spelling.h"

#include <string.h>

static const State *state_find(const Instance *instance, const char *id) {
    const State *state = map_get(&instance->chart->state_by_id, id);
    return state && state->parent ? state : NULL;
}

static void ids_gather(Names *ids, const Chart *chart) {
    EACH (state, chart->states)
        if (state->parent)
            PUSH(*ids, state->id);
}

static Expr *missing_state(const char *id, Location at) {
    Names ids = {0};
    EACH (instance, charts.instances)
        ids_gather(&ids, instance->chart);
    pass_complain(at, string_format("no state is named '%s'%s", id, spelling_hint(id, ids)));
    return expr_integer(0);
}

/* The state that a setting names, in whichever chart has it. */
static Expr *setting_in_state(const char *id, Location at) {
    Expr *found = NULL;
    EACH (instance, charts.instances) {
        size_t length = strlen(instance->name);
        const State *state = string_starts(id, instance->name) && id[length] == '.'
                                 ? state_find(instance, id + length + 1)
                                 : NULL;
        if (state)
            return state_is_active(instance, state);
    }
    EACH (instance, charts.instances) {
        const State *state = state_find(instance, id);
        if (state && found && instance->invoked_by)
            break;
        if (state && found)
            pass_complain(at, string_format("more than one chart has a state '%s'; write '%s.%s'",
                                            id, instance->name, id));
        found = state ? state_is_active(instance, state) : found;
    }
    return found ? found : missing_state(id, at);
}

static bool state_is_misspelt(const Chart *chart, const char *id) {
    Names ids = {0};
    ids_gather(&ids, chart);
    return typo_of(id, ids) != NULL;
}

static Expr *in_state(const Scope *scope, const char *id, Location at) {
    if (scope->use == USE_SETTING)
        return setting_in_state(id, at);
    Instance *instance = scope->site->instance;
    const State *state = state_find(instance, id);
    if (!state && !pass.settings->closed && !state_is_misspelt(instance->chart, id)) {
        pass_assume(string_format("In('%s') asks about a state of another chart", id));
        pass.model->doubtful = true;
        return NULL;
    }
    if (!state) {
        pass_assume(string_format("%s:%d: In('%s') is never true: the chart has no such state",
                                  at.source->path, at.line, id));
        return expr_integer(0);
    }
    if (scope->site->occasion != OCCASION_GUARD)
        state_watch_closely(instance, state);
    return state_is_active(instance, state);
}

static void raise_error(const Scope *scope, Location at, const char *message) {
    error_raise(scope, "error.execution", at, message);
}

static Heap *heap_named(const char *name) {
    const Instance *instance = instance_named(name);
    return instance ? instance->heap : NULL;
}

static Heap *heap_declaring(const char *name, Location at) {
    Heap *found = NULL;
    EACH (instance, charts.instances) {
        if (!heap_find(instance->heap, name) || (found && instance->invoked_by))
            continue;
        if (found)
            pass_complain(at, string_format("more than one chart has data '%s'; write '%s.%s'",
                                            name, instance->name, name));
        found = instance->heap;
    }
    return found;
}

static const Surroundings SURROUNDINGS = {in_state, system_variable_load, raise_error, heap_named,
                                          heap_declaring};

/* Only transitions of different regions can fire in one microstep. */
static const void *region_of(const Site *site) {
    const State *state = site->state;
    if (!*instance_competes(site->instance))
        return NULL;
    while (state->parent && state->parent->kind != STATE_PARALLEL)
        state = state->parent;
    return state;
}

/* A top-level state that no transition leads into is entered only at the start. */
static bool is_entered_once(const Chart *chart, const State *state) {
    TABLE(bool *, by_chart, UNTIL_RESTART);
    bool **reentered = RECORD(by_chart, KEY(chart));
    if (!*reentered) {
        *reentered = NEW_ARRAY(bool, chart->states.count);
        EACH (transition, chart->transitions)
            if (transition_domain(transition) == chart->root)
                EACH (target, transition->targets)
                    (*reentered)[child_toward(chart->root, target)->number] = true;
    }
    return state->parent == chart->root && !(*reentered)[state->number] &&
           !chart->root->histories.count;
}

Scope site_scope(const Site *site, Code *code) {
    Occasion occasion = site->occasion;
    return (Scope){
        .surroundings = &SURROUNDINGS,
        .site = site,
        .heap = site->instance->heap,
        .state = state_index(site->instance, site->state),
        .use = occasion == OCCASION_GUARD ? USE_GUARD : USE_ACTION,
        .once = occasion == OCCASION_START ||
                (occasion == OCCASION_ENTRY && is_entered_once(site->instance->chart, site->state)),
        .early = occasion == OCCASION_EXIT || occasion == OCCASION_GUARD ||
                 (occasion == OCCASION_ENTRY && pass.settings->semantics == SEMANTICS_SYNC),
        .region = occasion == OCCASION_TRANSITION ? region_of(site) : NULL,
        .code = code};
}

Expr *setting_condition(Node *condition) {
    Instance *first = charts.instances.items[0];
    Site site = {.instance = first, .occasion = OCCASION_GUARD, .state = first->chart->root};
    Code effects = {0};
    Attempt attempt = {.fails = expr_integer(0)};
    Scope scope = site_scope(&site, &effects);
    scope.use = USE_SETTING;
    scope.attempt = &attempt;
    scope.reached = expr_integer(1);
    Expr *truth = condition_evaluate(&scope, condition);
    if (effects.first)
        pass_complain(condition->at, "a setting may only read the chart's data, and this one would "
                                     "change it or make a new array or object");
    return expr_and(expr_not(attempt.fails), truth);
}
