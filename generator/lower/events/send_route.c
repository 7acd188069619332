#include "lower/events/send_route.h"

#include "data/pass.h"
#include "lower/events/system_variable.h"

#include <string.h>

bool route_is_scxml(const char *type) {
    return !type || !*type || type_names_chart(type) || string_equal(type, SCXML_PROCESSOR);
}

static Route route_to(Instance *recipient) {
    Route route = {.kind = ROUTE_CHART};
    PUSH(route.recipients, recipient);
    return route;
}

static Instance *chart_named(const char *name) {
    for (int i = 0; i < charts.top_count; i++) {
        Instance *instance = charts.instances.items[i];
        if (string_equal(instance->name, name) || string_equal(instance->chart->name, name) ||
            (charts.top_count > 1 && string_equal(instance->chart->stem, name)))
            return instance;
    }
    return NULL;
}

static bool invocations_route(const Instance *sender, const char *id, Route *route) {
    bool found = false;
    *route = (Route){.kind = ROUTE_CHART};
    EACH (invocation, sender->invocations) {
        if (!string_equal(invocation->id, id))
            continue;
        found = true;
        route->or_host |= *invocation_is_hosted(invocation);
        EACH (child, invocation->children)
            PUSH(route->recipients, child);
    }
    return found;
}

Route route_find(Instance *sender, const char *target) {
    Route route;
    if (!target || !*target)
        return route_to(sender);
    target += target[0] == '\\'; /* as some editors escape the # */
    if (string_equal(target, "#_internal"))
        return (Route){.kind = ROUTE_INTERNAL};
    if (string_equal(target, "#_parent") && sender->invoked_by)
        return route_to(sender->invoked_by->parent);
    bool is_session = string_starts(target, "#_scxml_");
    const char *name = target + (is_session ? strlen("#_scxml_") : 0);
    Instance *named = is_session ? instance_named(name) : NULL;
    named = named ? named : chart_named(name);
    if (named)
        return route_to(named);
    bool is_address = string_starts(target, "#_");
    if (is_address && invocations_route(sender, target + strlen("#_"), &route))
        return route;
    return (Route){.kind = !pass.settings->closed ? ROUTE_HOST
                           : is_address           ? ROUTE_UNREACHABLE
                                                  : ROUTE_INVALID};
}
