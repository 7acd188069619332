#include "lower/structure/instance.h"

#include "data/pass.h"

#include <string.h>

System charts;

Instance *instance_named(const char *name) {
    EACH (instance, charts.instances)
        if (string_equal(instance->name, name))
            return instance;
    return NULL;
}

static const char *name_choose(const Chart *chart, const Invocation *invoked_by) {
    const char *name = invoked_by && invoked_by->invoke->id ? invoked_by->invoke->id : chart->name;
    if (!name || !*name || (instance_named(name) && !invoked_by))
        name = chart->stem;
    name = names_join(string_words(name), "_");
    const char *unique = name;
    for (int count = 2; instance_named(unique); count++)
        unique = string_format("%s_%d", name, count);
    return unique;
}

static void invocations_add(Instance *instance) {
    instance->invocations_by_state = NEW_ARRAY(Invocations, instance->chart->states.count);
    EACH (state, instance->chart->states)
        EACH (invoke, state->invokes) {
            Invocation *invocation = NEW(Invocation);
            *invocation = (Invocation){
                .invoke = invoke,
                .parent = instance,
                .state = state,
                .id = invoke->id ? invoke->id : string_format("%s.%d", state->id, invoke_at + 1)};
            PUSH(instance->invocations, invocation);
            PUSH(instance->invocations_by_state[state_at], invocation);
            if (invoke->autoforward)
                PUSH(instance->forwarding, invocation);
        }
}

Instance *instance_add(const Chart *chart, Invocation *invoked_by) {
    Instance *instance = NEW(Instance);
    *instance = (Instance){.chart = chart,
                           .name = name_choose(chart, invoked_by),
                           .number = charts.instances.count,
                           .invoked_by = invoked_by,
                           .state_ranks = NEW_ARRAY(int, chart->states.count + 1)};
    EACH (state, chart->states)
        instance->state_ranks[state_at + 1] =
            instance->state_ranks[state_at] + (state->parent && !state_is_history(state));
    if (instance->number) {
        const Instance *last = charts.instances.items[instance->number - 1];
        instance->first_state = last->first_state + last->state_ranks[last->chart->states.count];
        instance->first_transition = last->first_transition + last->chart->transitions.count;
    }
    invocations_add(instance);
    PUSH(charts.instances, instance);
    pass.learned = true;
    return instance;
}

const char *instance_qualify(const Instance *instance, const char *name) {
    return charts.instances.count > 1 ? string_format("%s.%s", instance->name, name) : name;
}

const char *instance_unqualify(const Instance *instance, const char *id) {
    size_t length = strlen(instance->name);
    return string_starts(id, instance->name) && id[length] == '.' ? id + length + 1 : NULL;
}

Variable *instance_variable(Instance *instance, const char *name, Role role, int64_t high) {
    Variable *variable = pass_variable(instance_qualify(instance, name), role, 0, high);
    PUSH(instance->variables, variable);
    return variable;
}

void instance_prepare(Instance *instance) {
    TABLE(Datamodel, by_instance, UNTIL_RESTART);
    Datamodel *datamodel = instance->datamodel = RECORD(by_instance, KEY(instance));
    datamodel->qualifier = charts.instances.count > 1 ? instance->name : NULL;
    if (!datamodel->chart) {
        datamodel->chart = instance->chart;
        datamodel->restarts = instance->invoked_by != NULL;
        datamodel_declare_all(datamodel);
    }
    instance->variables.count = 0;
    instance->phase = instance->invoked_by
                          ? instance_variable(instance, "phase", ROLE_HIDDEN, PHASE_CANCELLED)
                          : NULL;
    EACH (invocation, instance->invocations)
        invocation->status = instance_variable(instance, string_format("invoke %s", invocation->id),
                                               ROLE_HIDDEN, INVOCATION_HOSTED);
}

bool instance_is_given(const Instance *instance, const char *name) {
    if (!instance->invoked_by)
        return false;
    bool passed = false;
    EACH (parameter, instance->invoked_by->invoke->payload.parameters)
        passed |= string_equal(parameter.name, name);
    EACH (data, instance->chart->root->data)
        if (passed && string_equal(data.name, name))
            return true;
    return false;
}

bool *invocation_is_hosted(const Invocation *invocation) {
    TABLE(bool, hosted, UNTIL_RESTART);
    return RECORD(hosted, KEY(invocation));
}

int state_index(const Instance *instance, const State *state) {
    if (state && state_is_history(state))
        state = state->parent;
    return state && state->parent ? instance->first_state + instance->state_ranks[state->number]
                                  : NONE;
}

int transition_index(const Instance *instance, const Transition *transition) {
    return instance->first_transition + transition->number;
}

static Procedure *state_procedure_build(const char *what, Instance *instance, const State *state,
                                        StateLowering *build) {
    Code body = {0};
    build(&body, instance, state);
    if (!body.first)
        return NULL;
    const char *id = state->parent ? instance_qualify(instance, state->id) : instance->name;
    return model_add_procedure(pass.model, string_format("%s %s", what, id), state->at, body);
}

void state_procedure_call(Code *code, const char *what, Instance *instance, const State *state,
                          StateLowering *build) {
    TABLE(Procedure *, procedures, ONE_PASS);
    code_call(code, MEMOIZED(procedures, TEXT_KEY(what, instance, state),
                             state_procedure_build(what, instance, state, build)));
}
