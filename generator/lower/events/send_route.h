/* Where the type and the target of a <send> lead. */
#ifndef LOWER_EVENTS_SEND_ROUTE_H
#define LOWER_EVENTS_SEND_ROUTE_H

#include "lower/structure/instance.h"

typedef enum {
    ROUTE_INTERNAL,
    ROUTE_CHART, /* to whichever of `recipients` is alive */
    ROUTE_HOST,
    ROUTE_UNREACHABLE,
    ROUTE_INVALID
} RouteKind;

typedef struct {
    RouteKind kind;
    Instances recipients;
    bool or_host; /* the <invoke> that it names may be the host's */
} Route;

/* Whether a <send> of this type, which may be NULL, is for a chart. One to an invoked chart may
 * repeat the type of its <invoke>. */
bool route_is_scxml(const char *type);
/* Where the <send> goes. `target` is NULL if it has none. */
Route route_find(Instance *sender, const char *target);

#endif
