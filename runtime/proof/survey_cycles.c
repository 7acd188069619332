/* A setting is broken by a fair component of the states that do not meet it, or a stop in one. */
#include "proof/survey.h"

typedef struct {
    Survey *survey;
    Monitor *monitor;
    View unmet;
    Components components;
    bool *served; /* for each actor */
    bool *fair;   /* for each component */
    bool *stops;  /* for each node: a run may end there */
} Hunt;

static void serve_at(Hunt *hunt, int node) {
    lurch_monitor_able(hunt->monitor, lurch_survey_load(hunt->survey, node));
    for (int actor = 0; actor < hunt->monitor->actors; actor++)
        hunt->served[actor] |= !hunt->monitor->able[actor];
}

static bool is_moved_by(const Hunt *hunt, int actor, const Edge *edge) {
    return actor == hunt->monitor->firing ? edge->flags & EDGE_FIRES
                                          : actor == hunt->survey->model->index->actors[edge->move];
}

static void serve_along(Hunt *hunt, const Edge *edge) {
    hunt->served[hunt->survey->model->index->actors[edge->move]] = true;
    hunt->served[hunt->monitor->firing] |= (edge->flags & EDGE_FIRES) != 0;
}

static bool stays(const Hunt *hunt, int node, const Edge *edge) {
    return lurch_view_has(hunt->unmet, edge) &&
           hunt->components.of[edge->target] == hunt->components.of[node];
}

/* Loading a state is dear, and most components have no step at all, so the edges come first. */
static bool is_fair(Hunt *hunt, int component) {
    memset(hunt->served, false, hunt->monitor->actors);
    EACH_MEMBER (node, hunt->components, component)
        EACH_EDGE (edge, hunt->unmet.graph, *node)
            if (stays(hunt, *node, edge))
                serve_along(hunt, edge);
    if (!hunt->served[hunt->monitor->firing])
        return false;
    EACH_MEMBER (node, hunt->components, component)
        serve_at(hunt, *node);
    return !memchr(hunt->served, false, hunt->monitor->actors);
}

/* Whether the edge serves the actor, or with an actor of -1, whether it ends at `home`. */
static bool serves(Hunt *hunt, const Edge *edge, int actor, int home) {
    if (actor < 0)
        return edge->target == home;
    lurch_monitor_able(hunt->monitor, lurch_survey_load(hunt->survey, edge->target));
    return is_moved_by(hunt, actor, edge) || !hunt->monitor->able[actor];
}

/* Extends the lap from `at` through the nearest such edge, and returns where it then is. */
static int extend_lap(Hunt *hunt, Edges *lap, int at, int actor, int home) {
    const Graph *graph = hunt->unmet.graph;
    Route *routes = lurch_routes_new(graph), best = {NO_ROUTE, -1, -1};
    routes[at].cost = 0;
    lurch_routes_spread(routes, hunt->unmet);
    int component = hunt->components.of[at], first = lap->count;
    EACH_MEMBER (node, hunt->components, component) {
        EACH_EDGE (edge, graph, *node) {
            uint64_t cost = routes[*node].cost + lurch_move_cost(graph->model, edge->move);
            if (cost < best.cost && stays(hunt, *node, edge) && serves(hunt, edge, actor, home))
                best = (Route){cost, *node, (int)(edge - graph->edges.items)};
        }
    }
    lurch_routes_follow(routes, graph, best.from, lap);
    PUSH(*lap, graph->edges.items[best.edge]);
    lurch_release(routes);
    for (int i = first; i < lap->count; i++) {
        serve_along(hunt, &lap->items[i]);
        serve_at(hunt, lap->items[i].target);
    }
    return graph->edges.items[best.edge].target;
}

static Edges find_lap(Hunt *hunt, int home) {
    Edges lap = {0};
    int at = home;
    memset(hunt->served, false, hunt->monitor->actors);
    serve_at(hunt, home);
    for (int actor = 0; actor < hunt->monitor->actors; actor++)
        if (!hunt->served[actor])
            at = extend_lap(hunt, &lap, at, actor, home);
    if (at != home || lap.count == 0)
        extend_lap(hunt, &lap, at, -1, home);
    return lap;
}

/* `owing` holds the routes on from each state that runs up a debt, without paying it. */
static void report_nearest(Hunt *hunt, int claim, const Route *owing, bool ignored) {
    Survey *survey = hunt->survey;
    int best = -1;
    for (int node = 0; node < survey->graph->store.count; node++) {
        if (owing[node].cost >= (best < 0 ? NO_ROUTE : owing[best].cost) ||
            !(hunt->stops[node] || hunt->fair[hunt->components.of[node]]))
            continue;
        const LurchState *state = lurch_survey_load(survey, node);
        if ((lurch_cause_of_claim(survey->model, claim, state).ignore >= 0) == ignored)
            best = node;
    }
    if (best < 0)
        return;
    bool stops = hunt->stops[best];
    Cause cause = lurch_cause_of_claim(survey->model, claim, lurch_survey_load(survey, best));
    Edges onward = {0}, lap = stops ? onward : find_lap(hunt, best);
    lurch_survey_go_to(survey, lurch_routes_follow(owing, survey->graph, best, &onward));
    lurch_survey_go_on(survey, onward);
    if (!stops)
        PUSH(survey->path, (Pick){PICK_LAP, 0});
    lurch_survey_go_on(survey, lap);
    lurch_survey_offer(survey, cause, survey->complete && stops);
}

static void hunt_claim(Survey *survey, Monitor *monitor, int claim) {
    int count = survey->graph->store.count;
    bool *unmet = NEW(bool, count);
    Hunt hunt = {survey,
                 monitor,
                 {survey->graph, unmet, survey->view.barred},
                 .served = NEW(bool, monitor->actors)};
    hunt.fair = NEW(bool, count);
    hunt.stops = NEW(bool, count);
    Route *owing = lurch_routes_new(survey->graph);
    for (int node = 0; node < count; node++) {
        const LurchState *state = lurch_survey_load(survey, node);
        unmet[node] = !lurch_claim_met(survey->model, claim, state);
        hunt.stops[node] = unmet[node] && lurch_monitor_stops(monitor, claim, state);
        if (unmet[node] && lurch_claim_asked(survey->model, claim, state))
            owing[node].cost = lurch_survey_routes(survey)[node].cost;
    }
    lurch_routes_spread(owing, hunt.unmet);
    hunt.components = lurch_graph_components(hunt.unmet);
    for (int component = 0; component < hunt.components.count; component++)
        hunt.fair[component] = is_fair(&hunt, component);
    report_nearest(&hunt, claim, owing, false);
    if (survey->model->ignores.count > 0)
        report_nearest(&hunt, claim, owing, true);
    lurch_components_release(hunt.components);
    lurch_release(owing);
    lurch_release(unmet);
    lurch_release(hunt.fair);
    lurch_release(hunt.stops);
    lurch_release(hunt.served);
}

void lurch_survey_cycles(Survey *survey) {
    Monitor *monitor = &survey->findings->trial.monitor;
    EACH (debt, monitor->debts)
        hunt_claim(survey, monitor, debt->claim);
}
