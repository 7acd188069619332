#include "lower/semantics/binding.h"

#include "data/pass.h"
#include "data/random.h"
#include "lower/events/chart_scope.h"
#include "lower/semantics/action.h"
#include "read/spelling.h"

/* An error leaves the variable undefined. */
static void data_bind(Scope *scope, Data data) {
    Slot *slot = datamodel_find(scope->datamodel, data.name);
    if (instance_is_given(scope->context->instance, data.name))
        return;
    const SetSetting *set = datamodel_setting(scope->datamodel, data.name);
    data.value = set ? set->value : data.value;
    TryBlock try_block;
    Scope inner = scope_try(scope, &try_block), handler;
    scope_store(&inner, slot, NULL,
                data.value ? random_evaluate_for(&inner, slot, data.value) : value_undefined(),
                data.at);
    if (scope_catch(scope, &try_block, &handler))
        scope_store(&handler, slot, NULL, value_undefined(), data.at);
}

void sets_check(void) {
    EACH (set, pass.settings->sets) {
        Names names = {0};
        bool known = false;
        EACH (instance, charts.instances)
            EACH (state, instance->chart->states)
                EACH (data, state->data) {
                    known |= datamodel_is_named(instance->datamodel, set.name, data.name);
                    PUSH(names, data.name);
                }
        if (!known)
            pass_defer_error(set.at, string_format("no <data> is named '%s'%s", set.name,
                                                   spelling_hint(set.name, names)));
    }
}

static void script_run(const Scope *scope, Action *script) {
    TryBlock try_block;
    Scope inner = scope_try(scope, &try_block);
    actions_lower(&inner, (Block){&script, 1, 1});
    scope_end_try(scope, &try_block);
    if (!try_block.block->left)
        scope_mark_initialised(&inner);
}

static Procedure *start_build(Instance *instance) {
    const Chart *chart = instance->chart;
    Context context = {.instance = instance, .kind = CONTEXT_START, .state = chart->root};
    Code code = {0};
    Scope scope = chart_scope(&context, &code);
    EACH (state, chart->states)
        EACH (data, state->data)
            if (!chart->late_binding || !state->parent) {
                data_bind(&scope, data);
                slot_in_pass(datamodel_find(instance->datamodel, data.name))->initialised = true;
            }
    EACH (script, chart->script)
        script_run(&scope, script);
    return model_add_procedure(pass.model, instance_qualify(instance, "bind data"), chart->at,
                               code);
}

Procedure *binding_at_start(Instance *instance) {
    TABLE(Procedure *, starts, ONE_PASS);
    return MEMOIZED(starts, KEY(instance), start_build(instance));
}

void binding_on_entry(Code *code, Instance *instance, const State *state) {
    if (!instance->chart->late_binding || !state->data.count)
        return;
    Variable *bound =
        instance_variable(instance, string_format("%s bound", state->id), ROLE_HIDDEN, 1);
    Context context = {.instance = instance, .kind = CONTEXT_ENTRY, .state = state};
    Code first_time = {0};
    Scope scope = chart_scope(&context, &first_time);
    scope.once = true;
    code_set(&first_time, bound, 1);
    EACH (data, state->data)
        data_bind(&scope, data);
    code_when(code, expr_not(expr_variable(bound)), first_time);
}
