/* Appendix D walks up from each active atomic state to the first enabled transition. Here the walk
 * is done while generating, over the tree that the candidates' sources and their ancestors form. It
 * gives code that tests the active child on the way down, and the guards on the way back up.
 *
 * If the tree has no <parallel> with candidates in several regions, at most one transition is
 * selected, and it fires as soon as it is found. Otherwise the code first fills an array, Appendix
 * D's enabledTransitions, which has a fixed position for each region that can select, in document
 * order. Conflicts are removed as it is filled. Then all the exits run, then all the executable
 * content, and then all the entries. */
#include "lower/semantics/select.h"

#include "analyse/domain.h"
#include "data/pass.h"
#include "lower/semantics/decision.h"
#include "lower/semantics/transition.h"
#include "lower/structure/configuration.h"

#include <stdlib.h>

/* A state in that tree. */
typedef struct SelectNode {
    const State *state;
    struct SelectNode *parent;
    LIST(struct SelectNode *) children;
    Transitions own; /* the candidates whose source it is */
    bool inherits;   /* it or an ancestor has candidates */
    int width;       /* the most transitions that can be selected inside it at once */
} SelectNode;

typedef struct {
    Instance *instance;
    SelectNode *root;
    /* These are NULL if only one transition can be selected. */
    Variants *variants_at; /* for each position: what it can hold */
    Variable *enabled;     /* for each position: an index into those, from 1, or 0 for nothing */
    Variable *offers;      /* how many transitions were selected, before conflicts were removed */

    /* The domains of the transitions kept so far are disjoint and in document order. So conflicts
     * with a new one can be decided from the last two alone. These hold the last one's position,
     * the range of State.number that its source covers, and the number after each one's domain.
     * They are NULL if nothing can conflict. */
    Variable *last_position, *last_source, *last_source_end, *last_end, *previous_end;

    Code prologue; /* clears these variables */
} Selection;

Variable *selected_flag(void) {
    TABLE(Variable *, flag, ONE_PASS);
    return MEMOIZED(flag, KEY(NULL), pass_variable("selected", ROLE_SCRATCH, 0, 1));
}

static SelectNode *node_find(Selection *selection, const State *state) {
    TABLE(SelectNode, nodes, ONE_PASS);
    if (!state->parent)
        return selection->root;
    SelectNode *node = RECORD(nodes, KEY(selection->root, state));
    if (!node->state) {
        *node = (SelectNode){.state = state, .parent = node_find(selection, state->parent)};
        PUSH(node->parent->children, node);
    }
    return node;
}

/* Gives a node to every region below the state. Appendix D tests an ancestor's guard once for each
 * active atomic state, and a guard that raises an error or has effects shows how often that is. */
static void regions_add(Selection *selection, const State *state) {
    EACH (child, state->children) {
        if (state->kind == STATE_PARALLEL)
            node_find(selection, child);
        regions_add(selection, child);
    }
}

static int node_order(const void *a, const void *b) {
    return (*(SelectNode *const *)a)->state->number - (*(SelectNode *const *)b)->state->number;
}

/* A region without candidates of its own can still select one of an ancestor's. All such regions of
 * a <parallel> select the same, so only the first needs a node. Returns it, or NULL. */
static const State *first_region_without_node(const SelectNode *node) {
    if (node->state->kind != STATE_PARALLEL || !node->inherits || !node->children.count)
        return NULL;
    EACH (region, node->state->children)
        if (region_at == node->children.count || node->children.items[region_at]->state != region)
            return region;
    return NULL;
}

/* Sorts the tree into document order, and sets `inherits` and `width`. */
static void node_measure(Selection *selection, SelectNode *node) {
    node->inherits = node->own.count || (node->parent && node->parent->inherits);
    for (int round = 0; round < 2 && node->children.count; round++) {
        qsort((void *)node->children.items, (size_t)node->children.count, sizeof(SelectNode *),
              node_order);
        const State *bare = round == 0 ? first_region_without_node(node) : NULL;
        if (bare)
            node_find(selection, bare);
    }
    node->width = node->children.count ? 0 : 1;
    EACH (child, node->children) {
        node_measure(selection, child);
        if (node->state->kind == STATE_PARALLEL)
            node->width += child->width;
        else if (child->width > node->width)
            node->width = child->width;
    }
}

static Expr *is_less(Variable *variable, int number) {
    return expr_binary(EXPR_LESS, expr_variable(variable), expr_integer(number));
}

static Code position_fill(const Selection *selection, Variant variant, int position, int place) {
    const State *source = variant.transition->source;
    Code code = {0};
    code_assign_element(&code, selection->enabled, expr_integer(position), expr_integer(place));
    if (variant.domain && selection->last_end) {
        code_set(&code, selection->last_position, position);
        code_set(&code, selection->last_source, source->number);
        code_set(&code, selection->last_source_end, source->last);
        code_set(&code, selection->last_end, variant.domain->last + 1);
    }
    return code;
}

/* Appendix D's removeConflictingTransitions, for one newly selected transition. If its domain
 * overlaps that of no kept transition, it is kept. If it overlaps just one, and its source is
 * inside that one's source, it takes its place. Otherwise it is dropped. */
static Code variant_offer(Selection *selection, Variant variant, int position) {
    PUSH(selection->variants_at[position], variant);
    int place = selection->variants_at[position].count;
    if (place > selection->enabled->high)
        selection->enabled->high = place;
    if (!variant.domain || !selection->last_end)
        return position_fill(selection, variant, position, place);
    int source = variant.transition->source->number, start = variant.domain->number;
    Code free = {0}, wins = {0}, conflict = {0}, code = {0};
    code_assign(&free, selection->previous_end, expr_variable(selection->last_end));
    code_append(&free, position_fill(selection, variant, position, place));
    code_assign_element(&wins, selection->enabled, expr_variable(selection->last_position),
                        expr_integer(0));
    code_append(&wins, position_fill(selection, variant, position, place));
    Expr *deeper = expr_and(is_less(selection->last_source, source),
                            expr_not(is_less(selection->last_source_end, source)));
    code_when(&conflict, expr_and(is_less(selection->previous_end, start + 1), deeper), wins);
    code_if(&code, is_less(selection->last_end, start + 1), free, conflict);
    return code;
}

static Code variants_offer(Selection *selection, const Variant *variants, int count, int position) {
    Code code = {0};
    if (count) {
        Code first = variant_offer(selection, *variants, position);
        code_if(&code, variants->applies, first,
                variants_offer(selection, variants + 1, count - 1, position));
    }
    return code;
}

/* A scratch variable that starts each selection at 0. */
static Variable *register_add(Selection *selection, const char *name, int high) {
    Variable *variable = pass_variable(name, ROLE_SCRATCH, 0, high);
    code_reset(&selection->prologue, variable);
    return variable;
}

/* Several regions may select the same transition of an ancestor, and only the first counts. */
static void offer_once(Selection *selection, Code *code, const Transition *transition, Code offer) {
    TABLE(Variable *, flags, ONE_PASS);
    Variable *offered =
        MEMOIZED(flags, KEY(selection->root, transition), register_add(selection, "offered", 1));
    code_set(&offer, offered, 1);
    code_when(code, expr_not(expr_variable(offered)), offer);
}

static Code outcome_offer(Selection *selection, const Transition *transition, int position) {
    Code code = {0};
    if (!selection->enabled) {
        code_set(&code, selected_flag(), 1);
        transition_fire(&code, selection->instance, transition);
        return code;
    }
    Variants variants = transition_variants(selection->instance, transition);
    code = variants_offer(selection, variants.items, variants.count, position);
    code_change_by(&code, selection->offers, 1);
    return code;
}

static Code outcomes_offer(Selection *selection, Transitions outcomes, int position) {
    if (outcomes.count == 1)
        return outcome_offer(selection, outcomes.items[0], position);
    Code code = {0};
    Stmt *by_outcome = stmt_switch(outcome_choose(&code, selection->instance, outcomes));
    EACH (outcome, outcomes)
        stmt_add_case(by_outcome, outcome_at, outcome_offer(selection, outcome, position));
    code_close(&code, by_outcome);
    return code;
}

/* The code for when the transition's guard holds. It is `inherited` if its source is above the
 * <parallel> whose region selects it. */
static void transition_offer(Selection *selection, Code *code, Transitions outcomes, int position,
                             bool inherited) {
    Code offer = outcomes_offer(selection, outcomes, position);
    if (inherited && selection->enabled)
        offer_once(selection, code, outcomes.items[0], offer);
    else
        code_append(code, offer);
}

/* The transition at `first` in the list, with its other outcomes if it has any. */
static Transitions outcomes_at(Transitions list, int first) {
    const Transition *chance = list.items[first]->chance;
    int end = first + 1;
    while (chance && end < list.count && list.items[end]->chance == chance)
        end++;
    return (Transitions){list.items + first, end - first, 0};
}

/* Tests the guards of the node's own candidates in order. The first that holds is selected, and the
 * code then leaves the block `found`. */
static void own_try(Selection *selection, Code *code, const SelectNode *node, int position,
                    Stmt *found, bool inherited) {
    for (int next = 0; next < node->own.count;) {
        Transitions outcomes = outcomes_at(node->own, next);
        const Transition *transition = outcomes.items[0];
        next += outcomes.count;
        Guard guard = transition_guard(selection->instance, transition);
        Code offer = {0};
        code_call(code, guard.work);
        decision_observe_guard(code, selection->instance, transition, guard.truth);
        if (expr_always(guard.truth, 0))
            continue;
        transition_offer(selection, &offer, outcomes, position, inherited);
        code_leave(&offer, found);
        offer.first->at = transition->at;
        code_when(code, guard.truth, offer);
        if (expr_always(guard.truth, 1))
            return;
    }
}

static void node_try(Selection *selection, Code *code, const SelectNode *node, int position,
                     Stmt *found);

/* Each region selects separately, and falls back on the candidates of its ancestors. */
static void regions_try(Selection *selection, Code *code, const SelectNode *node, int position) {
    EACH (region, node->children) {
        Stmt *found = stmt_open(STMT_BLOCK);
        node_try(selection, &found->body, region, position, found);
        for (const SelectNode *above = node; above && above->inherits; above = above->parent)
            own_try(selection, &found->body, above, position, found, true);
        code_close(code, found);
        position += region->width;
    }
}

/* Skips down a chain of nodes that have one child and no candidates, since one test shows whether
 * the last of them is active. */
static void chain_try(Selection *selection, Code *code, const SelectNode *node, int position,
                      Stmt *found) {
    Code below = {0};
    while (!node->own.count && node->children.count == 1)
        node = node->children.items[0];
    node_try(selection, &below, node, position, found);
    code_when(code, state_is_active(selection->instance, node->state), below);
}

static void node_try(Selection *selection, Code *code, const SelectNode *node, int position,
                     Stmt *found) {
    if (node->state->kind == STATE_PARALLEL && node->children.count > 1) {
        regions_try(selection, code, node, position);
        code_leave(code, found);
        return;
    }
    if (node->children.count == 1) {
        chain_try(selection, code, node->children.items[0], position, found);
    } else if (node->children.count) {
        Stmt *by_child = stmt_switch(expr_variable(active_child(selection->instance, node->state)));
        EACH (child, node->children) {
            Code below = {0};
            bool is_chain = !child->own.count && child->children.count == 1;
            (is_chain ? chain_try : node_try)(selection, &below, child, position, found);
            stmt_add_case(by_child, child_value(selection->instance, child->state), below);
        }
        code_close(code, by_child);
    }
    own_try(selection, code, node, position, found, false);
}

static bool may_conflict(Selection *selection, Transitions candidates) {
    EACH (transition, candidates)
        if (transition->targets.count &&
            node_find(selection, transition_domain(transition))->width > 1)
            return true;
    return false;
}

static void enabled_prepare(Selection *selection, Transitions candidates) {
    int count = selection->root->width, states = selection->instance->chart->states.count;
    pass_learn(instance_fires_several(selection->instance));
    selection->variants_at = NEW_ARRAY(Variants, count);
    selection->enabled = pass_variable("seats", ROLE_SCRATCH, 0, 1);
    selection->enabled->length = count;
    code_reset(&selection->prologue, selection->enabled);
    selection->offers = register_add(selection, "offers", count);
    if (!may_conflict(selection, candidates))
        return;
    selection->last_position = register_add(selection, "last seat", count - 1);
    selection->last_source = register_add(selection, "last source", states);
    selection->last_source_end = register_add(selection, "last source end", states);
    selection->last_end = register_add(selection, "last domain end", states);
    selection->previous_end = register_add(selection, "previous domain end", states);
}

typedef void Phase(Code *code, Instance *instance, Variant variant);

static void variant_mark(Code *code, Instance *instance, Variant variant) {
    code_mark(code, MARK_FIRED, transition_index(instance, variant.transition));
}

static void variant_execute_content(Code *code, Instance *instance, Variant variant) {
    transition_execute_content(code, instance, variant.transition);
}

static void enabled_run(const Selection *selection, Code *code, Phase *phase, bool backwards) {
    int count = selection->root->width;
    for (int i = 0; i < count; i++) {
        int position = backwards ? count - 1 - i : i;
        Stmt *by_variant = stmt_switch(expr_element(selection->enabled, expr_integer(position)));
        EACH (variant, selection->variants_at[position]) {
            Code part = {0};
            phase(&part, selection->instance, variant);
            stmt_add_case(by_variant, variant_at + 1, part);
        }
        code_close(code, by_variant);
    }
}

static void enabled_fire(const Selection *selection, Code *code) {
    Expr *offers = expr_variable(selection->offers);
    Code fire = {0}, competed = {0};
    code_set(&fire, selected_flag(), 1);
    code_mark(&competed, MARK_COMPETED, 0);
    code_when(&fire, expr_binary(EXPR_LESS, expr_integer(1), offers), competed);
    enabled_run(selection, &fire, variant_mark, false);
    enabled_run(selection, &fire, variant_exit, true);
    enabled_run(selection, &fire, variant_execute_content, false);
    enabled_run(selection, &fire, variant_enter, false);
    code_when(code, expr_not(expr_is(offers, 0)), fire);
}

static Procedure *selection_build(Instance *instance, Transitions candidates) {
    Selection selection = {.instance = instance, .root = NEW(SelectNode)};
    selection.root->state = instance->chart->root;
    EACH (transition, candidates) {
        SelectNode *node = node_find(&selection, transition->source);
        PUSH(node->own, transition);
        Guard guard = transition_guard(instance, transition);
        if (guard.may_fail || guard.has_effects)
            regions_add(&selection, transition->source);
    }
    node_measure(&selection, selection.root);
    if (selection.root->width > 1)
        enabled_prepare(&selection, candidates);
    Stmt *found = stmt_open(STMT_BLOCK);
    node_try(&selection, &found->body, selection.root, 0, found);
    Code code = selection.prologue;
    code_close(&code, found);
    if (selection.enabled)
        enabled_fire(&selection, &code);
    const Transition *first = candidates.items[0];
    const char *name =
        instance_qualify(instance, first->events.count ? first->events.items[0] : "no event");
    return model_add_procedure(pass.model, string_format("on %s", name), first->at, code);
}

void select_and_fire(Code *code, Instance *instance, Transitions candidates) {
    if (!candidates.count)
        return;
    TABLE(Procedure *, selections, ONE_PASS);
    Text numbers = {0};
    EACH (transition, candidates)
        text_print(&numbers, "%d,", transition->number);
    code_call(code, MEMOIZED(selections, TEXT_KEY(text_string(&numbers), instance),
                             selection_build(instance, candidates)));
}
