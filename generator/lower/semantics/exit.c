/* The exit set is whatever is active inside the transition's domain, so it depends on the
 * configuration. The code switches on the active child of each compound state, except along the
 * path to a state that is known to be active. A state records its histories first, then its
 * descendants are left, in reverse document order, and then its own <onexit> runs. */
#include "lower/semantics/exit.h"

#include "lower/events/happening.h"
#include "lower/semantics/action.h"
#include "lower/semantics/invoke.h"
#include "lower/structure/configuration.h"
#include "lower/structure/instance.h"

static void history_record(Code *code, Instance *instance, const State *history,
                           const State *state) {
    if (state->kind == STATE_COMPOUND)
        code_assign(code, history_value(instance, history, state), active_place(instance, state));
    else if (state == history->parent)
        code_set(code, history_value(instance, history, state), 1);
    if (history->kind == STATE_DEEP_HISTORY)
        EACH (child, state->children)
            history_record(code, instance, history, child);
}

static void histories_build(Code *code, Instance *instance, const State *state) {
    EACH (history, state->histories)
        history_record(code, instance, history, state);
}

static void handlers_build(Code *code, Instance *instance, const State *state) {
    Context context = {.instance = instance, .kind = CONTEXT_EXIT, .state = state};
    Variable *flag = state_flag(instance, state);
    blocks_lower(code, &context, state->on_exit);
    EACH (invocation, instance->invocations_by_state[state->number])
        invocation_cancel(code, invocation);
    if (flag)
        code_set(code, flag, 0);
    happening_occur(code, (Occurrence){HAPPENING_LEFT, instance, .state = state});
}

static void path_exit(Code *code, Instance *instance, const State *state, const State *active) {
    state_procedure_call(code, "record", instance, state, histories_build);
    exit_below(code, instance, state, active, false);
    state_procedure_call(code, "onexit", instance, state, handlers_build);
}

static void whole_build(Code *code, Instance *instance, const State *state) {
    path_exit(code, instance, state, state);
}

void exit_of(Code *code, Instance *instance, const State *state, const State *active) {
    if (!state->children.count)
        state_procedure_call(code, "onexit", instance, state, handlers_build);
    else if (state->kind == STATE_COMPOUND && state != active)
        path_exit(code, instance, state, active);
    else
        state_procedure_call(code, "exit", instance, state, whole_build);
}

static void any_child_build(Code *code, Instance *instance, const State *state) {
    Stmt *by_child = stmt_switch(expr_variable(active_child(instance, state)));
    EACH (child, state->children) {
        Code left = {0};
        exit_of(&left, instance, child, child);
        stmt_add_case(by_child, child_value(instance, child), left);
    }
    code_close(code, by_child);
}

/* Whether `active` is few enough levels below `state` for the path to be spelt out. A longer one
 * uses the shared switches, or a deep chart would repeat it for every transition. */
static bool is_near(const State *active, const State *state) {
    enum { LONGEST_PATH = 3 };
    for (int i = 0; i < LONGEST_PATH && active != state; i++)
        active = active->parent;
    return active == state;
}

void exit_below(Code *code, Instance *instance, const State *state, const State *active,
                bool replaced) {
    if (state->kind != STATE_COMPOUND) {
        for (int i = state->children.count - 1; i >= 0; i--)
            exit_of(code, instance, state->children.items[i], state->children.items[i]);
        return;
    }
    if (active == state || !is_near(active, state))
        state_procedure_call(code, "exit child of", instance, state, any_child_build);
    else
        exit_of(code, instance, child_toward(state, active), active);
    if (!replaced)
        code_set(code, active_child(instance, state), 0);
}
