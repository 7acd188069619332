/* Where a <send> goes. */
#ifndef LOWER_ROUTE_H
#define LOWER_ROUTE_H

#include "lower/instance.h"

#define SCXML_PROCESSOR "http://www.w3.org/TR/scxml/#SCXMLEventProcessor"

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

/* `target` is NULL where the <send> has none. */
Route route_find(Instance *sender, const char *target);
/* Whether a <send> of this type, which may be NULL, is for a chart. */
bool route_is_scxml(const char *type);

#endif
