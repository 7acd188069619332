/* Each descriptor has one procedure, which selects among all the transitions that it matches, those
 * of wider descriptors included. Two things keep that small and fast in a large chart.
 *
 * If many transitions await a wide descriptor such as `*` or `error`, a narrower one does not
 * repeat them. It calls the wide one's procedure whenever none of its own sources is active. So the
 * model does not grow as events times transitions.
 *
 * And to test whether any of many transitions may fire, the code looks up the active state in place
 * of testing each source. */
#include "lower/semantics/dispatch.h"

#include "base/pointer_map.h"
#include "data/pass.h"
#include "lower/semantics/select.h"
#include "lower/semantics/transition.h"
#include "lower/structure/configuration.h"
#include "lower/structure/descriptor.h"
#include "model/lookup.h"

#include <stdlib.h>

/* If one variable tells apart the sources of more transitions than this, its value is looked up. */
enum { MOST_TESTED = 64 };

typedef struct {
    int value;
    const Transition *transition;
} Candidate;

/* The transitions whose sources have the same state_indicator. */
typedef struct {
    Variable *indicator;
    LIST(Candidate) candidates;
} Group;

typedef LIST(Group) Groups;

static Groups groups_gather(Instance *instance, Transitions transitions) {
    Groups groups = {0};
    PointerMap places = {0};
    EACH (transition, transitions) {
        int value;
        Variable *indicator = state_indicator(instance, transition->source, &value);
        int *place = pointer_map_slot(&places, indicator);
        if (!*place) {
            PUSH(groups, (Group){.indicator = indicator});
            *place = groups.count;
        }
        REQUIRE(groups.items);
        PUSH(groups.items[*place - 1].candidates, (Candidate){value, transition});
    }
    return groups;
}

static int candidate_order(const void *a, const void *b) {
    const Candidate *left = a, *right = b;
    return left->value != right->value ? left->value - right->value
                                       : left->transition->number - right->transition->number;
}

/* lookup_expr needs a row for every key that it can get. A run of values that are no source is
 * covered by a row for its first value, and the last run by one for the highest value too. */
static Expr *group_look_up(Instance *instance, Group group) {
    Candidate *candidates = group.candidates.items;
    int count = group.candidates.count, covered = -1;
    Lookup rows = {0};
    qsort(candidates, (size_t)count, sizeof *candidates, candidate_order);
    for (int at = 0; at < count;) {
        int value = candidates[at].value;
        Exprs terms = {0};
        for (; at < count && candidates[at].value == value; at++)
            PUSH(terms, transition_may_hold(instance, candidates[at].transition));
        if (covered + 1 < value)
            PUSH(rows, (LookupRow){covered + 1, expr_integer(0)});
        PUSH(rows, (LookupRow){value, expr_any(terms)});
        covered = value;
    }
    if (covered < group.indicator->high) {
        PUSH(rows, (LookupRow){covered + 1, expr_integer(0)});
        PUSH(rows, (LookupRow){group.indicator->high, expr_integer(0)});
    }
    return lookup_expr(pass.model, expr_variable(group.indicator), rows);
}

Expr *transitions_may_fire(Instance *instance, Transitions transitions) {
    Groups groups = groups_gather(instance, transitions);
    Exprs terms = {0};
    EACH (group, groups) {
        if (group.candidates.count > MOST_TESTED) {
            PUSH(terms, group_look_up(instance, group));
            continue;
        }
        EACH (candidate, group.candidates)
            PUSH(terms, transition_may_fire(instance, candidate.transition));
    }
    return expr_any(terms);
}

/* Up to this many transitions of the wider descriptors are compiled again for a narrower one. */
enum { MOST_REPEATED = 32 };

static bool shares_wider_code(const Descriptor *descriptor) {
    return descriptor->wider && descriptor_transitions(descriptor->wider).count > MOST_REPEATED;
}

/* The descriptor's own transitions, and those of wider descriptors whose sources can be active at
 * the same time as theirs. */
static Transitions candidates_find(const Descriptor *descriptor) {
    Transitions found = {0};
    int wider_count = descriptor_transitions(descriptor->wider).count;
    EACH (own, descriptor->own) {
        Transitions beside = descriptor_transitions_beside(descriptor->wider, own->source);
        PUSH(found, own);
        EACH (transition, beside)
            PUSH(found, transition);
        if (found.count > descriptor->own.count + wider_count)
            return descriptor_transitions(descriptor);
    }
    return transitions_in_order(found);
}

static void descriptor_dispatch(Code *code, Instance *instance, const Descriptor *descriptor);

static Procedure *dispatch_build(Instance *instance, const Descriptor *descriptor) {
    Code body = {0};
    if (shares_wider_code(descriptor)) {
        Code compete = {0}, wider = {0};
        Exprs sources = {0};
        EACH (transition, descriptor->own)
            PUSH(sources, state_is_active(instance, transition->source));
        select_and_fire(&compete, instance, candidates_find(descriptor));
        descriptor_dispatch(&wider, instance, descriptor->wider);
        code_if(&body, expr_any(sources), compete, wider);
    } else {
        select_and_fire(&body, instance, descriptor_transitions(descriptor));
    }
    if (!body.first || body.first->kind == STMT_CALL)
        return body.first ? body.first->procedure : NULL;
    const char *name = instance_qualify(instance, string_format("offer %s", descriptor->text));
    return model_add_procedure(pass.model, name, descriptor->own.items[0]->at, body);
}

static void descriptor_dispatch(Code *code, Instance *instance, const Descriptor *descriptor) {
    TABLE(Procedure *, procedures, ONE_PASS);
    code_call(code, MEMOIZED(procedures, KEY(instance, descriptor),
                             dispatch_build(instance, descriptor)));
}

void dispatch_event(Code *code, Instance *instance, const char *name) {
    descriptor_dispatch(code, instance, descriptor_find(instance->chart, name));
}

static Expr *descriptor_may_fire(Instance *instance, const Descriptor *descriptor) {
    TABLE(Expr *, tests, ONE_PASS);
    return MEMOIZED(tests, KEY(instance, descriptor),
                    shares_wider_code(descriptor)
                        ? expr_or(transitions_may_fire(instance, descriptor->own),
                                  descriptor_may_fire(instance, descriptor->wider))
                        : transitions_may_fire(instance, descriptor_transitions(descriptor)));
}

Expr *dispatch_may_fire(Instance *instance, const char *name) {
    return descriptor_may_fire(instance, descriptor_find(instance->chart, name));
}
