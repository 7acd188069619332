/* A place in a running chart, and the scope that its expressions are lowered in. */
#ifndef LOWER_SITE_H
#define LOWER_SITE_H

#include "data/scope.h"
#include "lower/instance.h"

typedef enum {
    OCCASION_START, /* the data and the script of the chart itself */
    OCCASION_GUARD,
    OCCASION_TRANSITION,
    OCCASION_ENTRY,
    OCCASION_EXIT,
    OCCASION_INVOKE,
    OCCASION_FINALIZE
} Occasion;

typedef struct Site {
    Instance *instance;
    Occasion occasion;
    const State *state;
    const Transition *transition; /* for a guard, or a transition's own actions */
    const Invocation *invocation; /* for <finalize> */
} Site;

/* The site must outlive the scope. Nothing that can fail may be lowered in it without an attempt.
 */
Scope site_scope(const Site *site, Code *code);

/* A setting's condition, which is false where it would raise an error. */
Expr *setting_condition(Node *condition);

#endif
