#include "lower/semantics/transition.h"

#include "analyse/domain.h"
#include "data/condition.h"
#include "data/pass.h"
#include "lower/events/chart_scope.h"
#include "lower/semantics/action.h"
#include "lower/semantics/entry.h"
#include "lower/semantics/exit.h"
#include "lower/structure/configuration.h"
#include "model/effects.h"
#include "model/walk.h"

const char *transition_targets(const Transition *transition) {
    Names ids = {0};
    EACH (target, transition->targets)
        PUSH(ids, target->id);
    return names_join(ids, " ");
}

const char *transition_describe(const Transition *transition) {
    const char *source = transition->source->id;
    return transition->targets.count
               ? string_format("%s -> %s", source, transition_targets(transition))
               : source;
}

static Procedure *procedure_add(const char *what, const Instance *instance,
                                const Transition *transition, Code body) {
    if (!body.first)
        return NULL;
    const char *name = instance_qualify(instance, transition_describe(transition));
    return model_add_procedure(pass.model, string_format("%s %s", what, name), transition->at,
                               body);
}

static Context context_of(Instance *instance, const Transition *transition, ContextKind kind) {
    return (Context){
        .instance = instance, .kind = kind, .state = transition->source, .transition = transition};
}

static void effect_note(Stmt *stmt, void *found) {
    Access written;
    *(bool *)found |= (stmt_writes(stmt, &written) && written.variable->role == ROLE_DATA) ||
                      (stmt->kind == STMT_CHOOSE && pass.model->choices.items[stmt->number].chance);
    if (stmt->kind == STMT_CALL && !*(bool *)found)
        code_walk(stmt->procedure->body, effect_note, found);
}

static Guard guard_build(Instance *instance, const Transition *transition) {
    Context context = context_of(instance, transition, CONTEXT_GUARD);
    Code code = {0};
    TryBlock try_block;
    Scope outer = chart_scope(&context, &code), inner = scope_try(&outer, &try_block);
    Expr *truth = condition_evaluate(&inner, transition->condition);
    truth = scope_end_try_condition(&outer, &try_block, truth);
    bool has_effects = try_block.runs_c;
    code_walk(code, effect_note, &has_effects);
    return (Guard){.work = procedure_add("guard", instance, transition, code),
                   .truth = truth,
                   .may_fail = try_block.block->left,
                   .has_effects = has_effects,
                   .reads_event = try_block.reads_event};
}

Guard transition_guard(Instance *instance, const Transition *transition) {
    TABLE(Guard, guards, ONE_PASS);
    if (!transition->condition)
        return (Guard){.truth = expr_integer(1)};
    return MEMOIZED(guards, KEY(instance, transition), guard_build(instance, transition));
}

Expr *transition_may_hold(Instance *instance, const Transition *transition) {
    Guard guard = transition_guard(instance, transition);
    return guard.work || guard.reads_event ? expr_integer(1) : guard.truth;
}

Expr *transition_may_fire(Instance *instance, const Transition *transition) {
    return expr_and(state_is_active(instance, transition->source),
                    transition_may_hold(instance, transition));
}

/* In a trace it reads `@choose target of STATE, transition N = TARGET`, where N counts the state's
 * transitions and their outcomes. */
static int outcome_choice_add(const Instance *instance, Transitions outcomes) {
    const Transition *first = outcomes.items[0];
    int ordinal = 1;
    EACH (earlier, first->source->transitions)
        ordinal += earlier->number < first->number;
    Names labels = {0};
    EACH (outcome, outcomes) {
        const char *label = outcome->targets.count ? transition_targets(outcome) : "none";
        if (!names_add(&labels, label))
            PUSH(labels, string_format("%s (%d)", label, outcome_at + 1));
    }
    const char *name = string_format("target of %s, transition %d",
                                     instance_qualify(instance, first->source->id), ordinal);
    return pass_choice((Choice){.kind = LURCH_CHOICE_DETAIL,
                                .chance = true,
                                .name = name,
                                .text = name,
                                .at = first->at,
                                .path = "<target prob>",
                                .labels = labels});
}

Expr *outcome_choose(Code *code, const Instance *instance, Transitions outcomes) {
    TABLE(int, choices, ONE_PASS);
    int choice =
        MEMOIZED(choices, KEY(instance, outcomes.items[0]), outcome_choice_add(instance, outcomes));
    Variable *chosen = pass_variable("outcome", ROLE_SCRATCH, 0, outcomes.count - 1);
    code_choose(code, chosen, choice, expr_integer(outcomes.count));
    return expr_variable(chosen);
}

/* Whether all that the history stands for lies inside `state`, which is inside its parent. */
static Expr *history_lies_inside(Instance *instance, const State *history, const State *state) {
    const State *parent = history->parent;
    for (const State *step = state; step != parent; step = step->parent)
        if (step->kind != STATE_COMPOUND)
            return expr_integer(0);
    bool spans_regions = parent->kind == STATE_PARALLEL && parent->children.count > 1;
    Expr *recorded =
        history->kind == STATE_DEEP_HISTORY && !spans_regions
            ? expr_not(expr_is(expr_variable(history_value(instance, history, state)), 0))
            : expr_integer(0);
    return expr_select(expr_is(expr_variable(history_value(instance, history, history->parent)), 0),
                       expr_integer(states_inside(history->initial->targets, state, NULL)),
                       recorded);
}

Variants transition_variants(Instance *instance, const Transition *transition) {
    Variants variants = {0};
    RESERVE(variants, 1, &code_arena);
    const State *widest = transition_domain(transition);
    const State *history = transition->targets.count == 1 ? transition->targets.items[0] : NULL;
    if (history && state_is_history(history))
        for (const State *inner = transition_lowest_domain(transition);
             state_inside(inner, history->parent); inner = inner->parent) {
            Expr *applies = history_lies_inside(instance, history, inner);
            if (!expr_always(applies, 0))
                PUSH(variants, (Variant){transition, inner, applies});
        }
    PUSH(variants, (Variant){transition, widest, expr_integer(1)});
    return variants;
}

void variant_exit(Code *code, Instance *instance, Variant variant) {
    if (variant.domain)
        exit_below(code, instance, variant.domain, variant.transition->source, false);
}

static Procedure *actions_build(Instance *instance, const Transition *transition) {
    Context context = context_of(instance, transition, CONTEXT_TRANSITION);
    Code body = {0};
    Scope scope = chart_scope(&context, &body);
    Guard guard = transition_guard(instance, transition);
    if (!guard.work)
        scope_assume_guard(&scope, guard.truth);
    block_lower(&scope, transition->body);
    return procedure_add("actions", instance, transition, body);
}

void transition_execute_content(Code *code, Instance *instance, const Transition *transition) {
    TABLE(Procedure *, procedures, ONE_PASS);
    code_call(code,
              MEMOIZED(procedures, KEY(instance, transition), actions_build(instance, transition)));
}

/* If a history made the domain narrower, Appendix D still enters all the states below the history's
 * parent. Where that parent has several regions, this happens only for a default that lies in one
 * region, and the other regions are left as they are. */
void variant_enter(Code *code, Instance *instance, Variant variant) {
    const Transition *transition = variant.transition;
    if (!variant.domain)
        return;
    const State *target = transition->targets.items[0], *top = variant.domain;
    if (top != transition_domain(transition))
        top = target->parent;
    REQUIRE(top);
    if (top->kind == STATE_PARALLEL && top->children.count > 1)
        entry_of(code, instance, child_toward(top, variant.domain), target->initial->targets);
    else
        entry_below(code, instance, top, transition->targets);
}

/* Under `sync` and `interleave` each region is a machine. So a transition that would leave and
 * enter the whole <parallel>, only to come back to its own region, restarts just that region.
 * Returns it, or NULL for any other transition. */
static const State *restarted_region(const Transition *transition) {
    const State *domain = transition_domain(transition), *source = transition->source;
    if (pass.settings->semantics == SEMANTICS_SCXML || !domain || domain->parent)
        return NULL;
    const State *top = child_toward(domain, source);
    const State *region =
        top->kind == STATE_PARALLEL && top != source ? child_toward(top, source) : NULL;
    return region && states_inside(transition->targets, region, region) ? region : NULL;
}

static void variants_fire(Code *code, Instance *instance, const Variant *variants, int count) {
    Code first = {0}, rest = {0};
    if (!count)
        return;
    if (variants->domain)
        exit_below(&first, instance, variants->domain, variants->transition->source,
                   !instance_queries_states(instance));
    transition_execute_content(&first, instance, variants->transition);
    variant_enter(&first, instance, *variants);
    variants_fire(&rest, instance, variants + 1, count - 1);
    code_if(code, variants->applies, first, rest);
}

static Procedure *firing_build(Instance *instance, const Transition *transition) {
    const State *region = restarted_region(transition);
    Code body = {0};
    code_mark(&body, MARK_FIRED, transition_index(instance, transition));
    if (region) {
        exit_of(&body, instance, region, transition->source);
        transition_execute_content(&body, instance, transition);
        entry_of(&body, instance, region, transition->targets);
    } else {
        Variants variants = transition_variants(instance, transition);
        variants_fire(&body, instance, variants.items, variants.count);
    }
    return procedure_add("fire", instance, transition, body);
}

void transition_fire(Code *code, Instance *instance, const Transition *transition) {
    TABLE(Procedure *, procedures, ONE_PASS);
    code_call(code,
              MEMOIZED(procedures, KEY(instance, transition), firing_build(instance, transition)));
}
