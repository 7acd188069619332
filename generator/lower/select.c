/* The candidates' sources and their ancestors form a tree. Each part of it that can select a
 * transition of its own gets a seat, and seats are in document order. With one seat, a transition
 * fires as soon as it is found. With more, each seat is filled first, and then the exits, the
 * actions and the entries run seat by seat. */
#include "lower/select.h"

#include "analyse/domain.h"
#include "data/pass.h"
#include "lower/configuration.h"
#include "lower/transition.h"

#include <stdlib.h>

typedef struct Twig {
    const State *state;
    struct Twig *parent;
    LIST(struct Twig *) children;
    Transitions own;
    bool inherits; /* it or an ancestor has candidates */
    int seats;
} Twig;

typedef struct {
    Instance *instance;
    Twig *root;
    Variants *seated; /* what each seat may hold; its variable is the place in this list, from 1 */
    Variable *seats, *offers;
    /* Kept domains are disjoint and in order, so only the last two can conflict with a new one.
     * These are NULL where nothing can conflict. */
    Variable *last_seat, *last_source, *last_source_end, *last_end, *previous_end;
    Code prologue;
} Selection;

Variable *selected_flag(void) {
    TABLE(Variable *, flag, ONE_PASS);
    return MEMOIZED(flag, KEY(NULL), pass_variable("selected", ROLE_SCRATCH, 0, 1));
}

static Twig *twig_find(Selection *selection, const State *state) {
    TABLE(Twig, twigs, ONE_PASS);
    if (!state->parent)
        return selection->root;
    Twig *twig = RECORD(twigs, KEY(selection->root, state));
    if (!twig->state) {
        *twig = (Twig){.state = state, .parent = twig_find(selection, state->parent)};
        PUSH(twig->parent->children, twig);
    }
    return twig;
}

/* Appendix D tests an ancestor's guard once for each atomic state, which its errors give away. */
static void regions_add(Selection *selection, const State *state) {
    EACH (child, state->children) {
        if (state->kind == STATE_PARALLEL)
            twig_find(selection, child);
        regions_add(selection, child);
    }
}

static int twig_order(const void *a, const void *b) {
    return (*(Twig *const *)a)->state->number - (*(Twig *const *)b)->state->number;
}

/* The first region of a <parallel> that has no twig, and so selects only what it inherits. */
static const State *first_bare_region(const Twig *twig) {
    if (twig->state->kind != STATE_PARALLEL || !twig->inherits || !twig->children.count)
        return NULL;
    EACH (region, twig->state->children)
        if (region_at == twig->children.count || twig->children.items[region_at]->state != region)
            return region;
    return NULL;
}

static void twig_measure(Selection *selection, Twig *twig) {
    twig->inherits = twig->own.count || (twig->parent && twig->parent->inherits);
    for (int round = 0; round < 2 && twig->children.count; round++) {
        qsort((void *)twig->children.items, (size_t)twig->children.count, sizeof(Twig *),
              twig_order);
        const State *bare = round == 0 ? first_bare_region(twig) : NULL;
        if (bare)
            twig_find(selection, bare);
    }
    twig->seats = twig->children.count ? 0 : 1;
    EACH (child, twig->children) {
        twig_measure(selection, child);
        if (twig->state->kind == STATE_PARALLEL)
            twig->seats += child->seats;
        else if (child->seats > twig->seats)
            twig->seats = child->seats;
    }
}

static Expr *is_less(Variable *variable, int number) {
    return expr_binary(EXPR_LESS, expr_variable(variable), expr_integer(number));
}

static Code seat_take(const Selection *selection, Variant variant, int seat, int place) {
    const State *source = variant.transition->source;
    Code code = {0};
    code_assign_element(&code, selection->seats, expr_integer(seat), expr_integer(place));
    if (variant.domain && selection->last_end) {
        code_set(&code, selection->last_seat, seat);
        code_set(&code, selection->last_source, source->number);
        code_set(&code, selection->last_source_end, source->last);
        code_set(&code, selection->last_end, variant.domain->last + 1);
    }
    return code;
}

/* In a conflict the newcomer wins only if it has one rival, and its source is inside the rival's.
 */
static Code variant_offer(Selection *selection, Variant variant, int seat) {
    PUSH(selection->seated[seat], variant);
    int place = selection->seated[seat].count;
    if (place > selection->seats->high)
        selection->seats->high = place;
    if (!variant.domain || !selection->last_end)
        return seat_take(selection, variant, seat, place);
    int source = variant.transition->source->number, start = variant.domain->number;
    Code free = {0}, wins = {0}, conflict = {0}, code = {0};
    code_assign(&free, selection->previous_end, expr_variable(selection->last_end));
    code_append(&free, seat_take(selection, variant, seat, place));
    code_assign_element(&wins, selection->seats, expr_variable(selection->last_seat),
                        expr_integer(0));
    code_append(&wins, seat_take(selection, variant, seat, place));
    Expr *deeper = expr_and(is_less(selection->last_source, source),
                            expr_not(is_less(selection->last_source_end, source)));
    code_when(&conflict, expr_and(is_less(selection->previous_end, start + 1), deeper), wins);
    code_if(&code, is_less(selection->last_end, start + 1), free, conflict);
    return code;
}

static Code variants_offer(Selection *selection, const Variant *variants, int count, int seat) {
    Code code = {0};
    if (count) {
        Code first = variant_offer(selection, *variants, seat);
        code_if(&code, variants->applies, first,
                variants_offer(selection, variants + 1, count - 1, seat));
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
                             int seat, bool inherited) {
    if (!selection->seats) {
        code_set(code, selected_flag(), 1);
        transition_fire(code, selection->instance, transition);
        return;
    }
    Variants variants = transition_variants(selection->instance, transition);
    Code offer = variants_offer(selection, variants.items, variants.count, seat);
    code_assign(&offer, selection->offers, expr_plus(expr_variable(selection->offers), 1));
    if (inherited)
        offer_once(selection, code, transition, offer);
    else
        code_append(code, offer);
}

/* Tries the twig's own candidates, and leaves `found` with the first whose guard holds. */
static void own_try(Selection *selection, Code *code, const Twig *twig, int seat, Stmt *found,
                    bool inherited) {
    EACH (transition, twig->own) {
        Guard guard = transition_guard(selection->instance, transition);
        Code offer = {0};
        code_call(code, guard.work);
        if (expr_always(guard.truth, 0))
            continue;
        transition_offer(selection, &offer, transition, seat, inherited);
        code_leave(&offer, found);
        offer.first->at = transition->at;
        code_when(code, guard.truth, offer);
        if (expr_always(guard.truth, 1))
            return;
    }
}

static void twig_try(Selection *selection, Code *code, const Twig *twig, int seat, Stmt *found);

static void regions_try(Selection *selection, Code *code, const Twig *twig, int seat) {
    EACH (region, twig->children) {
        Stmt *found = stmt_open(STMT_BLOCK);
        twig_try(selection, &found->body, region, seat, found);
        for (const Twig *above = twig; above && above->inherits; above = above->parent)
            own_try(selection, &found->body, above, seat, found, true);
        code_close(code, found);
        seat += region->seats;
    }
}

/* Goes straight to the first state below that has a candidate or a fork: one test finds it. */
static void stem_try(Selection *selection, Code *code, const Twig *twig, int seat, Stmt *found) {
    Code below = {0};
    while (!twig->own.count && twig->children.count == 1)
        twig = twig->children.items[0];
    twig_try(selection, &below, twig, seat, found);
    code_when(code, state_is_active(selection->instance, twig->state), below);
}

static void twig_try(Selection *selection, Code *code, const Twig *twig, int seat, Stmt *found) {
    if (twig->state->kind == STATE_PARALLEL && twig->children.count > 1) {
        regions_try(selection, code, twig, seat);
        code_leave(code, found);
        return;
    }
    if (twig->children.count == 1) {
        stem_try(selection, code, twig->children.items[0], seat, found);
    } else if (twig->children.count) {
        Stmt *by_child = stmt_switch(expr_variable(active_child(selection->instance, twig->state)));
        EACH (child, twig->children) {
            Code below = {0};
            bool is_stem = !child->own.count && child->children.count == 1;
            (is_stem ? stem_try : twig_try)(selection, &below, child, seat, found);
            stmt_add_case(by_child, child_value(selection->instance, child->state), below);
        }
        code_close(code, by_child);
    }
    own_try(selection, code, twig, seat, found, false);
}

static bool may_conflict(Selection *selection, Transitions candidates) {
    EACH (transition, candidates)
        if (transition->targets.count &&
            twig_find(selection, transition_domain(transition))->seats > 1)
            return true;
    return false;
}

static void seats_prepare(Selection *selection, Transitions candidates) {
    int count = selection->root->seats, states = selection->instance->chart->states.count;
    pass_learn(instance_competes(selection->instance));
    selection->seated = NEW_ARRAY(Variants, count);
    selection->seats = pass_variable("seats", ROLE_SCRATCH, 0, 1);
    selection->seats->length = count;
    code_reset(&selection->prologue, selection->seats);
    selection->offers = register_add(selection, "offers", count);
    if (!may_conflict(selection, candidates))
        return;
    selection->last_seat = register_add(selection, "last seat", count - 1);
    selection->last_source = register_add(selection, "last source", states);
    selection->last_source_end = register_add(selection, "last source end", states);
    selection->last_end = register_add(selection, "last domain end", states);
    selection->previous_end = register_add(selection, "previous domain end", states);
}

typedef void Phase(Code *code, Instance *instance, Variant variant);

static void variant_mark(Code *code, Instance *instance, Variant variant) {
    code_mark(code, MARK_FIRED, transition_index(instance, variant.transition));
}

static void variant_act(Code *code, Instance *instance, Variant variant) {
    transition_act(code, instance, variant.transition);
}

static void seats_run(const Selection *selection, Code *code, Phase *phase, bool backwards) {
    int count = selection->root->seats;
    for (int i = 0; i < count; i++) {
        int seat = backwards ? count - 1 - i : i;
        Stmt *by_holder = stmt_switch(expr_element(selection->seats, expr_integer(seat)));
        EACH (variant, selection->seated[seat]) {
            Code part = {0};
            phase(&part, selection->instance, variant);
            stmt_add_case(by_holder, variant_at + 1, part);
        }
        code_close(code, by_holder);
    }
}

static void seats_fire(const Selection *selection, Code *code) {
    Expr *offers = expr_variable(selection->offers);
    Code fire = {0}, competed = {0};
    code_set(&fire, selected_flag(), 1);
    code_mark(&competed, MARK_COMPETED, 0);
    code_when(&fire, expr_binary(EXPR_LESS, expr_integer(1), offers), competed);
    seats_run(selection, &fire, variant_mark, false);
    seats_run(selection, &fire, variant_exit, true);
    seats_run(selection, &fire, variant_act, false);
    seats_run(selection, &fire, variant_enter, false);
    code_when(code, expr_not(expr_is(offers, 0)), fire);
}

static Procedure *selection_build(Instance *instance, Transitions candidates) {
    Selection selection = {.instance = instance, .root = NEW(Twig)};
    selection.root->state = instance->chart->root;
    EACH (transition, candidates) {
        Twig *twig = twig_find(&selection, transition->source);
        PUSH(twig->own, transition);
        if (transition_guard(instance, transition).may_fail)
            regions_add(&selection, transition->source);
    }
    twig_measure(&selection, selection.root);
    if (selection.root->seats > 1)
        seats_prepare(&selection, candidates);
    Stmt *found = stmt_open(STMT_BLOCK);
    twig_try(&selection, &found->body, selection.root, 0, found);
    Code code = selection.prologue;
    code_close(&code, found);
    if (selection.seats)
        seats_fire(&selection, &code);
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
