/* One transition: its guard, and what firing it does. */
#ifndef LOWER_SEMANTICS_TRANSITION_H
#define LOWER_SEMANTICS_TRANSITION_H

#include "lower/structure/instance.h"

/* `truth` holds once `work` has run. */
typedef struct {
    Procedure *work; /* NULL if the condition is a plain expression */
    Expr *truth;
    bool may_fail, reads_event;
} Guard;

Guard transition_guard(Instance *instance, const Transition *transition);
/* As far as a stable state can tell, its condition holds. */
Expr *transition_may_hold(Instance *instance, const Transition *transition);
/* That, and its source is active. */
Expr *transition_may_fire(Instance *instance, const Transition *transition);

/* Appendix D takes the domain from the states that a history stands for, so a transition to a
 * history from inside its parent has a domain that depends on what was recorded. */
typedef struct {
    const Transition *transition;
    const State *domain; /* NULL if it has no target */
    Expr *applies;       /* where no earlier variant does */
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
