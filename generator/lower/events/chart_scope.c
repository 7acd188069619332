#include "lower/events/chart_scope.h"

#include "analyse/domain.h"
#include "analyse/typos.h"
#include "data/condition.h"
#include "data/pass.h"
#include "lower/events/delivery.h"
#include "lower/events/happening.h"
#include "lower/events/system_variable.h"
#include "lower/structure/configuration.h"
#include "read/spelling.h"

static const State *state_find(const Instance *instance, const char *id) {
    const State *state = map_get(&instance->chart->state_by_id, id);
    return state && state->parent ? state : NULL;
}

static void ids_gather(Names *ids, const Chart *chart) {
    EACH (state, chart->states)
        if (state->parent)
            PUSH(*ids, state->id);
}

static void missing_state_refuse(const char *id, Location at) {
    Names ids = {0};
    EACH (instance, charts.instances)
        ids_gather(&ids, instance->chart);
    pass_defer_error(at, string_format("no state is named '%s'%s", id, spelling_hint(id, ids)));
}

/* The state that `chart.id` names, or NULL. It sets `owner` to the chart. */
static const State *qualified_state_find(const char *id, Instance **owner) {
    EACH (instance, charts.instances) {
        const char *own_id = instance_unqualify(instance, id);
        const State *state = own_id ? state_find(instance, own_id) : NULL;
        if (state) {
            *owner = instance;
            return state;
        }
    }
    return NULL;
}

static bool names_another_chart(const Instance *asking, const char *id) {
    EACH (instance, charts.instances)
        if (instance != asking && instance_unqualify(instance, id))
            return true;
    return false;
}

const State *setting_state_find(const char *id, Location at, Instance **owner) {
    const State *found = qualified_state_find(id, owner);
    if (found)
        return found;
    EACH (instance, charts.instances) {
        const State *state = state_find(instance, id);
        if (!state || (found && instance->invoked_by))
            continue;
        if (found)
            pass_defer_error(at,
                             string_format("more than one chart has a state '%s'; write '%s.%s'",
                                           id, instance->name, id));
        found = state;
        *owner = instance;
    }
    if (!found)
        missing_state_refuse(id, at);
    return found;
}

/* Most happenings are in the middle of a microstep. A state that has just been left is still marked
 * as active there. */
static Expr *setting_in_state(const Moment *moment, const char *id, Location at) {
    const Occurrence *occurrence = moment ? moment->occurrence : NULL;
    Instance *owner;
    const State *state = setting_state_find(id, at, &owner);
    if (!state || (occurrence && occurrence->kind == HAPPENING_LEFT && occurrence->state == state &&
                   occurrence->instance == owner))
        return expr_integer(0);
    if (occurrence && !occurrence->event)
        state_note_queried(owner, state);
    return state_is_active(owner, state);
}

static bool state_is_misspelt(const Chart *chart, const char *id) {
    Names ids = {0};
    ids_gather(&ids, chart);
    return typo_of(id, ids) != NULL;
}

static Expr *in_state(const Scope *scope, const char *id, Location at) {
    if (scope->use == USE_SETTING)
        return setting_in_state(scope->context->moment, id, at);
    Instance *instance = scope->context->instance;
    const State *state = state_find(instance, id);
    if (!state && charts.instances.count > 1)
        state = qualified_state_find(id, &instance);
    if (!state && !pass.settings->closed && !state_is_misspelt(instance->chart, id) &&
        !names_another_chart(instance, id)) {
        pass_assume(string_format("In('%s') asks about a state of another chart", id));
        pass.model->doubtful = true;
        return NULL;
    }
    if (!state) {
        pass_assume(string_format("%s:%d: In('%s') is never true: the chart has no such state",
                                  at.source->path, at.line, id));
        return expr_integer(0);
    }
    if (scope->context->kind != CONTEXT_GUARD && instance == scope->context->instance)
        state_note_queried(instance, state);
    return state_is_active(instance, state);
}

static void raise_error(const Scope *scope, Location at, const char *message) {
    error_raise(scope, "error.execution", at, message);
}

static Datamodel *datamodel_named(const char *name) {
    const Instance *instance = instance_named(name);
    return instance ? instance->datamodel : NULL;
}

static Datamodel *datamodel_declaring(const char *name, Location at) {
    Datamodel *found = NULL;
    EACH (instance, charts.instances) {
        if (!datamodel_find(instance->datamodel, name) || (found && instance->invoked_by))
            continue;
        if (found)
            pass_defer_error(at, string_format("more than one chart has data '%s'; write '%s.%s'",
                                               name, instance->name, name));
        found = instance->datamodel;
    }
    return found;
}

static void send_for_c(const Scope *scope, const char *name, Location at) {
    Instance *sender = scope->context->instance;
    Event like = event_from(scope, name, EVENT_EXTERNAL, at);
    like.recipient = charts.instances.items[0];
    Event *event = event_find(like, NULL);
    pass_tell(scope->code, (Telling){string_format("sends %s", name), .claim = NONE});
    happening_occur(scope->code, (Occurrence){HAPPENING_SENT, sender, .name = name});
    delivery_note(scope->context, event);
    deliver_to(scope->code, sender, event->recipient, event, (Values){0});
}

static const ChartCallbacks CALLBACKS = {in_state,
                                         system_variable_load,
                                         raise_error,
                                         datamodel_named,
                                         datamodel_declaring,
                                         happening_truth,
                                         happening_note_call,
                                         happening_tests_arguments,
                                         send_for_c};

/* The innermost region around the context's state. NULL if the chart never fires several
 * transitions in one microstep, since regions then cannot disturb each other. */
static const State *region_of(const Context *context) {
    const State *state = context->state;
    if (!*instance_fires_several(context->instance))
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

Scope chart_scope(const Context *context, Code *code) {
    ContextKind kind = context->kind;
    return (Scope){
        .callbacks = &CALLBACKS,
        .context = context,
        .datamodel = context->instance->datamodel,
        .state = state_index(context->instance, context->state),
        .use = kind == CONTEXT_GUARD ? USE_GUARD : USE_ACTION,
        .once =
            kind == CONTEXT_START ||
            (kind == CONTEXT_ENTRY && is_entered_once(context->instance->chart, context->state)),
        .before_actions = kind == CONTEXT_EXIT || kind == CONTEXT_GUARD ||
                          (kind == CONTEXT_ENTRY && pass.settings->semantics == SEMANTICS_SYNC),
        .region = kind == CONTEXT_TRANSITION ? region_of(context) : NULL,
        .code = code};
}

Expr *setting_condition(Node *condition) {
    return setting_condition_at(condition, NULL);
}

Expr *setting_condition_at(Node *condition, const Moment *moment) {
    Instance *first = charts.instances.items[0];
    Context context = {
        .instance = first, .kind = CONTEXT_GUARD, .state = first->chart->root, .moment = moment};
    Code effects = {0};
    TryBlock try_block = {.fails = expr_integer(0)};
    Scope scope = chart_scope(&context, &effects);
    scope.use = USE_SETTING;
    scope.try_block = &try_block;
    scope.reached = expr_integer(1);
    /* `Got('a') && _event.data.x` must not give the field to another event that is named. */
    scope.skips_dead_operands = moment && moment->kind == MOMENT_HAPPENING;
    Expr *truth = condition_evaluate(&scope, condition);
    if (effects.first)
        pass_defer_error(condition->at,
                         "a setting may only read the chart's data, and this one would "
                         "change it or make a new array or object");
    return expr_and(expr_not(try_block.fails), truth);
}
