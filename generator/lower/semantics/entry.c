/* A transition's entry set depends only on its domain and its targets, so it is worked out here,
 * and the model gets straight-line code that enters those states in document order. Only a history
 * needs a decision at run time. Each state's handlers and its default entry are procedures, which
 * all the transitions share. */
#include "lower/semantics/entry.h"

#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "lower/events/done.h"
#include "lower/events/happening.h"
#include "lower/events/restart.h"
#include "lower/semantics/action.h"
#include "lower/semantics/binding.h"
#include "lower/structure/configuration.h"
#include "lower/structure/instance.h"

static void handlers_build(Code *code, Instance *instance, const State *state) {
    Context context = {.instance = instance, .kind = CONTEXT_ENTRY, .state = state};
    happening_occur(code, (Occurrence){HAPPENING_ENTERED, instance, .state = state});
    EACH (invocation, instance->invocations_by_state[state->number])
        code_set(code, invocation->status, INVOCATION_PENDING);
    restart_mark_entry(code, instance, state);
    binding_on_entry(code, instance, state);
    blocks_lower(code, &context, state->on_entry);
    if (state->kind == STATE_FINAL && state->parent->parent)
        done_states_raise(code, &context);
}

/* Enters just this state: makes it active, and runs its <onentry>. */
static void state_enter(Code *code, Instance *instance, const State *state) {
    Variable *flag = state_flag(instance, state);
    if (state->parent->kind == STATE_COMPOUND)
        code_set(code, active_child(instance, state->parent), child_value(instance, state));
    if (flag)
        code_set(code, flag, 1);
    code_mark(code, MARK_ENTERED, state_index(instance, state));
    state_procedure_call(code, "onentry", instance, state, handlers_build);
}

/* The content of an <initial>'s transition, or of a history's. */
static void content_build(Code *code, Instance *instance, const State *state) {
    Context context = {.instance = instance,
                       .kind = CONTEXT_ENTRY,
                       .state = state_is_history(state) ? state->parent : state};
    Scope scope = chart_scope(&context, code);
    scope.once = false;
    block_lower(&scope, state->initial->body);
}

static void descendants_enter(Code *code, Instance *instance, const State *state, States targets,
                              bool entered);

static void default_build(Code *code, Instance *instance, const State *state) {
    state_enter(code, instance, state);
    descendants_enter(code, instance, state, (States){0}, true);
}

static void default_enter(Code *code, Instance *instance, const State *state) {
    if (state->children.count)
        state_procedure_call(code, "enter", instance, state, default_build);
    else
        state_enter(code, instance, state);
}

static States targets_inside(States targets, const State *state) {
    States inside = {0};
    EACH (target, targets)
        if (state_inside(target, state))
            PUSH(inside, target);
    return inside;
}

void entry_of(Code *code, Instance *instance, const State *state, States targets) {
    States inside = targets_inside(targets, state);
    if (!inside.count) {
        default_enter(code, instance, state);
        return;
    }
    state_enter(code, instance, state);
    descendants_enter(code, instance, state, inside, true);
}

static void restore_below(Code *code, Instance *instance, const State *history, const State *state);

static void restore_child(Code *code, Instance *instance, const State *history,
                          const State *child) {
    if (history->kind == STATE_SHALLOW_HISTORY) {
        default_enter(code, instance, child);
        return;
    }
    state_enter(code, instance, child);
    restore_below(code, instance, history, child);
}

/* Enters the descendants of `state` that the history has recorded. */
static void restore_below(Code *code, Instance *instance, const State *history,
                          const State *state) {
    if (state->kind != STATE_COMPOUND) {
        EACH (child, state->children)
            restore_child(code, instance, history, child);
        return;
    }
    Stmt *by_child = stmt_switch(expr_variable(history_value(instance, history, state)));
    EACH (child, state->children) {
        Code restored = {0};
        restore_child(&restored, instance, history, child);
        stmt_add_case(by_child, child_at + 1, restored);
    }
    code_close(code, by_child);
}

static void restore_build(Code *code, Instance *instance, const State *history) {
    restore_below(code, instance, history, history->parent);
}

/* Enters what the history has recorded, or else its default. Appendix D runs the default's
 * executable content only if the history's parent was `entered` too. */
static void history_decide(Code *code, Instance *instance, const State *history, bool entered) {
    Code restored = {0}, first_time = {0};
    state_procedure_call(&restored, "restore", instance, history, restore_build);
    if (entered)
        state_procedure_call(&first_time, "default of", instance, history, content_build);
    descendants_enter(&first_time, instance, history->parent, history->initial->targets, entered);
    code_if(code, expr_is(expr_variable(history_value(instance, history, history->parent)), 0),
            first_time, restored);
}

static void entered_history_build(Code *code, Instance *instance, const State *history) {
    history_decide(code, instance, history, true);
}

static void inner_history_build(Code *code, Instance *instance, const State *history) {
    history_decide(code, instance, history, false);
}

/* Whether the default leads to another history, or down through many states. */
static bool has_long_default(const State *history) {
    enum { LONGEST_PATH = 4 };
    EACH (target, history->initial->targets) {
        int length = 0;
        for (const State *step = target; step && step != history->parent; step = step->parent)
            length++;
        if (state_is_history(target) || length > LONGEST_PATH)
            return true;
    }
    return false;
}

/* A long default is shared, or nested histories would each repeat all those within them, for every
 * transition that leads there. */
static void history_enter(Code *code, Instance *instance, const State *history, bool entered) {
    if (!has_long_default(history))
        history_decide(code, instance, history, entered);
    else if (entered)
        state_procedure_call(code, "enter", instance, history, entered_history_build);
    else
        state_procedure_call(code, "return to", instance, history, inner_history_build);
}

static void regions_enter(Code *code, Instance *instance, States regions, States targets);

static void halves_enter(Code *code, Instance *instance, States regions, States targets) {
    int half = regions.count / 2;
    regions_enter(code, instance, (States){.items = regions.items, .count = half}, targets);
    regions_enter(code, instance,
                  (States){.items = regions.items + half, .count = regions.count - half}, targets);
}

static Procedure *run_build(Instance *instance, States regions) {
    const State *first = regions.items[0], *last = regions.items[regions.count - 1];
    Code body = {0};
    halves_enter(&body, instance, regions, (States){0});
    return model_add_procedure(pass.model, string_format("enter %s to %s", first->id, last->id),
                               first->at, body);
}

/* Enters these regions of a <parallel>. If they are many, they are halved again and again, and each
 * run of regions that holds no target is a shared procedure. So a transition into a wide <parallel>
 * needs only a few calls. */
static void regions_enter(Code *code, Instance *instance, States regions, States targets) {
    enum { LONGEST_UNSHARED = 16 };
    if (regions.count <= LONGEST_UNSHARED) {
        EACH (region, regions)
            entry_of(code, instance, region, targets);
        return;
    }
    const State *first = regions.items[0], *last = regions.items[regions.count - 1];
    EACH (target, targets)
        if (target->number >= first->number && target->number <= last->last) {
            halves_enter(code, instance, regions, targets);
            return;
        }
    TABLE(Procedure *, runs, ONE_PASS);
    code_call(code, MEMOIZED(runs, KEY(instance, first, last), run_build(instance, regions)));
}

/* Appendix D's addDescendantStatesToEnter and addAncestorStatesToEnter, from the top down.
 * `entered` says that this microstep has entered `state` itself. */
static void descendants_enter(Code *code, Instance *instance, const State *state, States targets,
                              bool entered) {
    if (!targets.count && state->kind == STATE_COMPOUND && state->initial) {
        state_procedure_call(code, "initial of", instance, state, content_build);
        targets = state->initial->targets;
    }
    EACH (target, targets)
        if (state_is_history(target) && target->parent == state) {
            history_enter(code, instance, target, entered);
            return;
        }
    if (state->kind == STATE_COMPOUND && targets.count)
        entry_of(code, instance, child_toward(state, targets.items[0]), targets);
    if (state->kind == STATE_PARALLEL)
        regions_enter(code, instance, state->children, targets);
}

void entry_below(Code *code, Instance *instance, const State *state, States targets) {
    descendants_enter(code, instance, state, targets, false);
}
