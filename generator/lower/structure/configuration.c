/* Each compound state has a variable that says which of its children is active, or 0 while none is.
 * The regions of a <parallel> need none, since they are active whenever it is.
 *
 * In most charts each compound state has a variable to itself, so that a move changes what few
 * guards read. In a chart with very many, those that are never active together share one, each with
 * its own range of values. So a state of the model stays small however large the chart is. */
#include "lower/structure/configuration.h"

#include "data/pass.h"
#include "read/chart.h"

typedef struct {
    const State *first; /* of the compound states that use it */
    int children;       /* how many they have in all */
} ChildVariable;

/* How one compound state's active child is held. */
typedef struct {
    const ChildVariable *shared;
    int before; /* its children have the values before + 1, before + 2 and so on */
} Encoding;

/* Variables are shared only in a chart with more compound states than this. */
enum { MOST_UNSHARED = 64 };

typedef struct {
    bool sharing;
    LIST(ChildVariable *) variables;
    Encoding *encodings; /* by State.number */
} Layout;

static void encoding_add(Layout *layout, const State *compound, int number) {
    if (number == layout->variables.count) {
        ChildVariable *added = NEW(ChildVariable);
        added->first = compound;
        PUSH(layout->variables, added);
    }
    REQUIRE(layout->variables.items);
    ChildVariable *shared = layout->variables.items[number];
    layout->encodings[compound->number] = (Encoding){shared, shared->children};
    shared->children += compound->children.count;
}

/* Gives the state and its descendants the variables numbered from `first`, and returns the first
 * number that they leave free. The children of a compound state may all use the same ones. */
static int state_lay_out(Layout *layout, const State *state, int first) {
    bool compound = state->kind == STATE_COMPOUND;
    if (compound)
        encoding_add(layout, state, first++);
    int end = first;
    EACH (child, state->children) {
        int child_end = state_lay_out(layout, child, compound && layout->sharing ? first : end);
        end = child_end > end ? child_end : end;
    }
    return end;
}

static Encoding encoding_of(const Chart *chart, const State *compound) {
    TABLE(Layout, layouts, UNTIL_RESTART);
    Layout *layout = RECORD(layouts, KEY(chart));
    if (!layout->encodings) {
        int compounds = 0;
        EACH (state, chart->states)
            compounds += state->kind == STATE_COMPOUND;
        layout->sharing = compounds > MOST_UNSHARED;
        layout->encodings = NEW_ARRAY(Encoding, chart->states.count);
        state_lay_out(layout, chart->root, 0);
    }
    return layout->encodings[compound->number];
}

static const char *child_variable_name(const ChildVariable *shared) {
    const State *first = shared->first;
    if (!first->parent)
        return "chart";
    return shared->children > first->children.count ? string_format("%s and others", first->id)
                                                    : first->id;
}

Variable *active_child(Instance *instance, const State *compound) {
    const ChildVariable *shared = encoding_of(instance->chart, compound).shared;
    TABLE(Variable *, variables, ONE_PASS);
    Variable **variable = RECORD(variables, KEY(instance, shared));
    if (!*variable) {
        *variable = instance_variable(instance, child_variable_name(shared), ROLE_CONTROL,
                                      shared->children);
        (*variable)->at = shared->first->at;
    }
    return *variable;
}

/* The index of the child that is the state or holds it. */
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
    return encoding_of(instance->chart, child->parent).before + child_place(child);
}

Expr *active_place(Instance *instance, const State *compound) {
    int before = encoding_of(instance->chart, compound).before;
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

/* A flag for pass_learn. With NULL for the state, it stands for any state of the instance. */
static bool *is_queried(const Instance *instance, const State *state) {
    TABLE(bool, queried, UNTIL_RESTART);
    return RECORD(queried, KEY(instance, state));
}

void state_note_queried(Instance *instance, const State *state) {
    pass_learn(is_queried(instance, state));
    pass_learn(is_queried(instance, NULL));
}

bool instance_queries_states(Instance *instance) {
    return *is_queried(instance, NULL);
}

Variable *state_flag(Instance *instance, const State *state) {
    if (state->parent->kind != STATE_PARALLEL || !*is_queried(instance, state))
        return NULL;
    TABLE(Variable *, flags, ONE_PASS);
    return MEMOIZED(
        flags, KEY(instance, state),
        instance_variable(instance, string_format("in %s", state->id), ROLE_CONTROL, 1));
}

Variable *state_indicator(Instance *instance, const State *state, int *value) {
    Variable *flag = state_flag(instance, state);
    if (!flag && state->parent->kind == STATE_PARALLEL)
        return state_indicator(instance, state->parent, value);
    *value = flag ? 1 : child_value(instance, state);
    return flag ? flag : active_child(instance, state->parent);
}

Expr *state_is_active(Instance *instance, const State *state) {
    int value;
    if (state_is_history(state))
        return expr_integer(0);
    Variable *indicator = state_indicator(instance, state, &value);
    return expr_is(expr_variable(indicator), value);
}

static Expr *final_test_build(Instance *instance, const State *state) {
    Exprs terms = {0};
    bool parallel = state->kind == STATE_PARALLEL;
    EACH (child, state->children)
        if (parallel || child->kind == STATE_FINAL)
            PUSH(terms, parallel ? state_is_in_final_state(instance, child)
                                 : state_is_active(instance, child));
    return expr_join(parallel ? EXPR_AND : EXPR_OR, terms.items, terms.count);
}

Expr *state_is_in_final_state(Instance *instance, const State *state) {
    TABLE(Expr *, tests, ONE_PASS);
    return MEMOIZED(tests, KEY(instance, state), final_test_build(instance, state));
}

Variable *history_value(Instance *instance, const State *history, const State *state) {
    TABLE(Variable *, variables, ONE_PASS);
    int high = state->kind == STATE_COMPOUND ? state->children.count : 1;
    return MEMOIZED(variables, KEY(instance, history, state),
                    instance_variable(instance, string_format("%s %s", history->id, state->id),
                                      ROLE_HIDDEN, high));
}

bool *instance_fires_several(const Instance *instance) {
    TABLE(bool, flags, UNTIL_RESTART);
    return RECORD(flags, KEY(instance));
}

Expr *instance_has_started(Instance *instance) {
    return expr_not(expr_is(expr_variable(active_child(instance, instance->chart->root)), 0));
}

Expr *instance_is_alive(Instance *instance) {
    if (instance->phase)
        return expr_between(expr_variable(instance->phase), PHASE_STARTING, PHASE_RUNNING);
    return expr_not(state_is_in_final_state(instance, instance->chart->root));
}
