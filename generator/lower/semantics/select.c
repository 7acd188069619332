/* The candidates' sources and their ancestors form a tree. Each part of it that can select a
 * transition of its own gets a seat, and enabled are in document order. With one seat, a transition
 * fires as soon as it is found. With more, each seat is filled first, and then the exits, the
 * actions and the entries run seat by seat. */
#include "lower/semantics/select.h"

#include "analyse/domain.h"
#include "data/pass.h"
#include "lower/semantics/transition.h"
#include "lower/structure/configuration.h"

#include <stdlib.h>

typedef struct SelectNode {
    const State *state;
    struct SelectNode *parent;
    LIST(struct SelectNode *) children;
    Transitions own;
    bool inherits; /* it or an ancestor has candidates */
    int width;
} SelectNode;

typedef struct {
    Instance *instance;
    SelectNode *root;
    Variants
        *variants_at; /* what each seat may hold; its variable is the place in this list, from 1 */
    Variable *enabled, *offers;
    /* Kept domains are disjoint and in order, so only the last two can conflict with a new one.
     * These are NULL where nothing can conflict. */
    Variable *last_position, *last_source, *last_source_end, *last_end, *previous_end;
    Code prologue;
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

/* Appendix D tests an ancestor's guard once for each atomic state, which its errors give away. */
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

/* The first region of a <parallel> that has no twig, and so selects only what it inherits. */
static const State *first_region_without_node(const SelectNode *node) {
    if (node->state->kind != STATE_PARALLEL || !node->inherits || !node->children.count)
        return NULL;
    EACH (region, node->state->children)
        if (region_at == node->children.count || node->children.items[region_at]->state != region)
            return region;
    return NULL;
}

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

/* In a conflict the newcomer wins only if it has one rival, and its source is inside the rival's.
 */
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

/* A transition that several regions inherit is offered only by the first. */
static void offer_once(Selection *selection, Code *code, const Transition *transition, Code offer) {
    TABLE(Variable *, flags, ONE_PASS);
    Variable *offered =
        MEMOIZED(flags, KEY(selection->root, transition), register_add(selection, "offered", 1));
    code_set(&offer, offered, 1);
    code_when(code, expr_not(expr_variable(offered)), offer);
}

static void transition_offer(Selection *selection, Code *code, const Transition *transition,
                             int position, bool inherited) {
    if (!selection->enabled) {
        code_set(code, selected_flag(), 1);
        transition_fire(code, selection->instance, transition);
        return;
    }
    Variants variants = transition_variants(selection->instance, transition);
    Code offer = variants_offer(selection, variants.items, variants.count, position);
    code_assign(&offer, selection->offers, expr_plus(expr_variable(selection->offers), 1));
    if (inherited)
        offer_once(selection, code, transition, offer);
    else
        code_append(code, offer);
}

/* Tries the twig's own candidates, and leaves `found` with the first whose guard holds. */
static void own_try(Selection *selection, Code *code, const SelectNode *node, int position,
                    Stmt *found, bool inherited) {
    EACH (transition, node->own) {
        Guard guard = transition_guard(selection->instance, transition);
        Code offer = {0};
        code_call(code, guard.work);
        if (expr_always(guard.truth, 0))
            continue;
        transition_offer(selection, &offer, transition, position, inherited);
        code_leave(&offer, found);
        offer.first->at = transition->at;
        code_when(code, guard.truth, offer);
        if (expr_always(guard.truth, 1))
            return;
    }
}

static void node_try(Selection *selection, Code *code, const SelectNode *node, int position,
                     Stmt *found);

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

/* Goes straight to the first state below that has a candidate or a fork: one test finds it. */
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
        if (transition_guard(instance, transition).may_fail)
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
