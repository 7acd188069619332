/* One transition: its guard, and what firing it does. */
#ifndef LOWER_SEMANTICS_TRANSITION_H
#define LOWER_SEMANTICS_TRANSITION_H

#include "lower/structure/instance.h"

/* A transition's condition, whose value is `truth` once `work` has run. */
typedef struct {
    Procedure *work; /* NULL if the condition is a plain expression */
    Expr *truth;
    bool may_fail;    /* it may raise an error */
    bool has_effects; /* it may change data, the user's C's too, or draw a random number */
    bool reads_event; /* it reads _event */
} Guard;

Guard transition_guard(Instance *instance, const Transition *transition);
/* Whether its condition may hold, judged in a stable state without running any code. It is true if
 * the condition needs `work` or _event. */
Expr *transition_may_hold(Instance *instance, const Transition *transition);
/* Whether its source is active and its condition may hold. */
Expr *transition_may_fire(Instance *instance, const Transition *transition);

/* Chooses among the outcomes of one transition, and gives the place of the chosen one. */
Expr *outcome_choose(Code *code, const Instance *instance, Transitions outcomes);

/* A transition, with one of the domains that it can have. Nearly all have just one. But Appendix D
 * computes the domain from the states that a history stands for, so for a transition to a history
 * from inside its parent, it depends on what was recorded. */
typedef struct {
    const Transition *transition;
    const State *domain; /* NULL if it has no target */
    Expr *applies;       /* the first variant for which this holds is the one to use */
} Variant;

typedef LIST(Variant) Variants;

Variants transition_variants(Instance *instance, const Transition *transition);

/* The three parts of firing, for a microstep that fires several transitions. */
void variant_exit(Code *code, Instance *instance, Variant variant);
void transition_execute_content(Code *code, Instance *instance, const Transition *transition);
void variant_enter(Code *code, Instance *instance, Variant variant);
/* All of them, for a transition that fires alone. */
void transition_fire(Code *code, Instance *instance, const Transition *transition);

/* Such as "idle -> busy". */
const char *transition_describe(const Transition *transition);
const char *transition_targets(const Transition *transition);

#endif
