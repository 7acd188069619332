#include "lower/configuration.h"

#include "data/pass.h"
#include "lower/track.h"

static const char *track_name(const Track *track) {
    const State *first = track->first;
    if (!first->parent)
        return "chart";
    return track->children > first->children.count ? string_format("%s and others", first->id)
                                                   : first->id;
}

Variable *active_child(Instance *instance, const State *compound) {
    const Track *track = track_stretch(instance->chart, compound).track;
    TABLE(Variable *, variables, ONE_PASS);
    Variable **variable = RECORD(variables, KEY(instance, track));
    if (!*variable) {
        *variable = instance_variable(instance, track_name(track), ROLE_CONTROL, track->children);
        (*variable)->at = track->first->at;
    }
    return *variable;
}

static int place_holding(const State *parent, const State *state) {
    int low = 0, high = parent->children.count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (parent->children.items[middle]->last < state->number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int child_place(const State *child) {
    return place_holding(child->parent, child) + 1;
}

int child_value(const Instance *instance, const State *child) {
    return track_stretch(instance->chart, child->parent).before + child_place(child);
}

Expr *active_place(Instance *instance, const State *compound) {
    int before = track_stretch(instance->chart, compound).before;
    int last = before + compound->children.count;
    Expr *value = expr_variable(active_child(instance, compound));
    if (!before && last == value->high)
        return value;
    return expr_select(expr_between(value, before + 1, last),
                       expr_plus(expr_within(value, before + 1, last), -before), expr_integer(0));
}

const State *child_toward(const State *ancestor, const State *state) {
    return ancestor->children.items[place_holding(ancestor, state)];
}

/* With no state: whether that holds for any of the instance's. */
static bool *is_watched(const Instance *instance, const State *state) {
    TABLE(bool, queried, UNTIL_RESTART);
    return RECORD(queried, KEY(instance, state));
}

void state_watch_closely(Instance *instance, const State *state) {
    pass_learn(is_watched(instance, state));
    pass_learn(is_watched(instance, NULL));
}

bool instance_is_watched_closely(Instance *instance) {
    return *is_watched(instance, NULL);
}

Variable *state_flag(Instance *instance, const State *state) {
    if (state->parent->kind != STATE_PARALLEL || !*is_watched(instance, state))
        return NULL;
    TABLE(Variable *, flags, ONE_PASS);
    return MEMOIZED(
        flags, KEY(instance, state),
        instance_variable(instance, string_format("in %s", state->id), ROLE_CONTROL, 1));
}

Variable *state_witness(Instance *instance, const State *state, int *value) {
    Variable *flag = state_flag(instance, state);
    if (!flag && state->parent->kind == STATE_PARALLEL)
        return state_witness(instance, state->parent, value);
    *value = flag ? 1 : child_value(instance, state);
    return flag ? flag : active_child(instance, state->parent);
}

Expr *state_is_active(Instance *instance, const State *state) {
    int value;
    if (state_is_history(state))
        return expr_integer(0);
    Variable *witness = state_witness(instance, state, &value);
    return expr_is(expr_variable(witness), value);
}

static Expr *final_test_build(Instance *instance, const State *state) {
    LIST(Expr *) terms = {0};
    bool parallel = state->kind == STATE_PARALLEL;
    EACH (child, state->children)
        if (parallel || child->kind == STATE_FINAL)
            PUSH(terms,
                 parallel ? state_is_done(instance, child) : state_is_active(instance, child));
    return expr_join(parallel ? EXPR_AND : EXPR_OR, terms.items, terms.count);
}

Expr *state_is_done(Instance *instance, const State *state) {
    TABLE(Expr *, tests, ONE_PASS);
    return MEMOIZED(tests, KEY(instance, state), final_test_build(instance, state));
}

Variable *history_memory(Instance *instance, const State *history, const State *state) {
    TABLE(Variable *, variables, ONE_PASS);
    int high = state->kind == STATE_COMPOUND ? state->children.count : 1;
    return MEMOIZED(variables, KEY(instance, history, state),
                    instance_variable(instance, string_format("%s %s", history->id, state->id),
                                      ROLE_HIDDEN, high));
}

bool *instance_competes(const Instance *instance) {
    TABLE(bool, flags, UNTIL_RESTART);
    return RECORD(flags, KEY(instance));
}

Expr *instance_is_alive(Instance *instance) {
    if (instance->phase)
        return expr_between(expr_variable(instance->phase), PHASE_STARTING, PHASE_RUNNING);
    return expr_not(state_is_done(instance, instance->chart->root));
}
