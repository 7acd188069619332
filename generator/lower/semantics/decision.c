/* Both outcomes of a condition do not show that each of its parts matters. So a *case* is also told
 * for each part, where it is true and where it is false while it alone decides the whole, as in
 * modified condition/decision coverage. An order of integers has one more, where they are equal. */
#include "lower/semantics/decision.h"

#include "data/observation.h"
#include "data/pass.h"
#include "lower/events/event.h"
#include "model/total.h"

enum { LARGEST_CONDITION = 60 }; /* in nodes; a larger one has only its two outcomes */

typedef struct {
    Code *code;
    Observation next;
} Cases;

static void case_add(Cases *cases, Expr *condition) {
    Code tell = {0};
    if (!expr_always(condition, 0))
        observation_add(&tell, cases->next, (Values){0});
    code_when(cases->code, condition, tell);
    cases->next.outcome++;
}

/* `decides` holds where the value of `part` is that of the whole, or its opposite. */
static void part_add(Cases *cases, Expr *part, Expr *decides) {
    if (part->kind == EXPR_NOT) {
        part_add(cases, part->a, decides);
    } else if (part->kind == EXPR_AND || part->kind == EXPR_OR) {
        Expr *a = part->kind == EXPR_AND ? part->a : expr_not(part->a);
        Expr *b = part->kind == EXPR_AND ? part->b : expr_not(part->b);
        part_add(cases, part->a, condition_is_total(b) ? expr_and(decides, b) : decides);
        part_add(cases, part->b, expr_and(decides, a));
    } else {
        case_add(cases, expr_and(decides, part));
        case_add(cases, expr_and(decides, expr_not(part)));
        if ((part->kind == EXPR_LESS || part->kind == EXPR_LESS_EQUAL) && !part->a->real)
            case_add(cases, expr_and(decides, expr_binary(EXPR_EQUAL, part->a, part->b)));
    }
}

void decision_observe(Code *code, const Node *condition, Expr *truth) {
    if (!pass.settings->for_tests || expr_is_constant(truth))
        return;
    Cases cases = {code, {OBSERVED_CASE, condition->at, .name = condition->text}};
    case_add(&cases, truth);
    case_add(&cases, expr_not(truth));
    if (truth->size <= LARGEST_CONDITION)
        part_add(&cases, truth, expr_integer(1));
}

/* A transition that awaits several descriptors has a case for each. */
static void descriptors_observe(Code *code, Instance *instance, const Transition *transition,
                                Expr *truth) {
    Events events = events_of_transition(instance, transition);
    Cases cases = {code, {OBSERVED_CASE, transition->at, .name = "event"}};
    EACH (descriptor, transition->events) {
        Exprs matches = {0};
        EACH (event, events)
            if (descriptor_matches(descriptor, event->name))
                PUSH(matches, expr_is(expr_variable(event_variable()), event->number));
        case_add(&cases, expr_and(expr_any(matches), truth));
    }
}

void decision_observe_guard(Code *code, Instance *instance, const Transition *transition,
                            Expr *truth) {
    if (pass.settings->for_tests && transition->events.count > 1)
        descriptors_observe(code, instance, transition, truth);
    if (!pass.settings->for_tests || !transition->condition)
        return;
    Observation answers[2];
    for (int outcome = 0; outcome < 2; outcome++)
        answers[outcome] =
            (Observation){OBSERVED_GUARD, transition->at, transition->condition->text,
                          transition_index(instance, transition), .outcome = outcome};
    observation_add_either(code, truth, answers);
    decision_observe(code, transition->condition, truth);
}
