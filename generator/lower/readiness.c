#include "lower/readiness.h"

#include "base/pointer_map.h"
#include "data/pass.h"
#include "lower/configuration.h"
#include "lower/transition.h"
#include "model/lookup.h"

#include <stdlib.h>

/* Past this many sources that one variable tells apart, its value is looked up. */
enum { MOST_TESTED = 64 };

typedef LIST(Expr *) Terms;

typedef struct {
    int value;
    const Transition *transition;
} Candidate;

typedef struct {
    Variable *witness;
    LIST(Candidate) candidates;
} Group;

typedef LIST(Group) Groups;

static Groups groups_gather(Instance *instance, Transitions transitions) {
    Groups groups = {0};
    PointerMap places = {0};
    EACH (transition, transitions) {
        int value;
        Variable *witness = state_witness(instance, transition->source, &value);
        int *place = pointer_map_slot(&places, witness);
        if (!*place) {
            PUSH(groups, (Group){.witness = witness});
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

/* The lookup needs a row for the first value of each gap, and for the highest value. */
static Expr *group_look_up(Instance *instance, Group group) {
    Candidate *candidates = group.candidates.items;
    int count = group.candidates.count, covered = -1;
    Lookup rows = {0};
    qsort(candidates, (size_t)count, sizeof *candidates, candidate_order);
    for (int at = 0; at < count;) {
        int value = candidates[at].value;
        Terms terms = {0};
        for (; at < count && candidates[at].value == value; at++)
            PUSH(terms, transition_may_hold(instance, candidates[at].transition));
        if (covered + 1 < value)
            PUSH(rows, (LookupRow){covered + 1, expr_integer(0)});
        PUSH(rows, (LookupRow){value, expr_join(EXPR_OR, terms.items, terms.count)});
        covered = value;
    }
    if (covered < group.witness->high) {
        PUSH(rows, (LookupRow){covered + 1, expr_integer(0)});
        PUSH(rows, (LookupRow){group.witness->high, expr_integer(0)});
    }
    return lookup_expr(pass.model, expr_variable(group.witness), rows);
}

Expr *transitions_may_fire(Instance *instance, Transitions transitions) {
    Groups groups = groups_gather(instance, transitions);
    Terms terms = {0};
    EACH (group, groups) {
        if (group.candidates.count > MOST_TESTED) {
            PUSH(terms, group_look_up(instance, group));
            continue;
        }
        EACH (candidate, group.candidates)
            PUSH(terms, transition_may_fire(instance, candidate.transition));
    }
    return expr_join(EXPR_OR, terms.items, terms.count);
}
