/* Which events may be the current one where some executable content runs. */
#ifndef LOWER_CAUSE_H
#define LOWER_CAUSE_H

#include "lower/event.h"

typedef struct {
    Events events;
    bool none; /* it may also run before any event */
} Causes;

/* A cautious estimate. */
Causes causes_find(const Site *site);

#endif
