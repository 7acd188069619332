/* A place in a running chart, where there is something to evaluate. */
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

#endif
