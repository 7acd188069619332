/* Finds broken obligations. Take only the states in which an obligation is not met, and that can be
 * reached without meeting it from one where it is asked for. It is broken if a run can stop in one
 * of them, or if they hold a fair component: one in which every actor either moves or is somewhere
 * unable to. The lap is then built by going to the nearest edge that serves each actor in turn. */
#include "prove/survey.h"

typedef struct {
    Survey *survey;
    Monitor *monitor;
    View unmet;
    Components components;
    int firing;   /* the actor, after the model's own, that is served when a transition fires */
    bool *served; /* for each actor */
    bool *fair;   /* for each component */
    bool *stops;  /* for each node: a run may end there */
} CycleSearch;

static void serve_at(CycleSearch *search, int node) {
    lurch_monitor_able(search->monitor, lurch_survey_load(search->survey, node));
    for (int actor = 0; actor <= search->firing; actor++)
        search->served[actor] |= !search->monitor->able[actor];
}

static bool is_moved_by(const CycleSearch *search, int actor, const Edge *edge) {
    return actor == search->firing ? edge->flags & EDGE_FIRES
                                   : actor == search->survey->model->moves.items[edge->move].actor;
}

static void serve_along(CycleSearch *search, const Edge *edge) {
    search->served[search->survey->model->moves.items[edge->move].actor] = true;
    search->served[search->firing] |= (edge->flags & EDGE_FIRES) != 0;
}

static bool stays(const CycleSearch *search, int node, const Edge *edge) {
    return lurch_view_has(search->unmet, edge) &&
           search->components.of[edge->target] == search->components.of[node];
}

/* Loading a state is dear, and most components have no step at all, so the edges come first. */
static bool is_fair(CycleSearch *search, int component) {
    memset(search->served, false, search->firing + 1);
    EACH_MEMBER (node, search->components, component)
        EACH_EDGE (edge, search->unmet.graph, *node)
            if (stays(search, *node, edge))
                serve_along(search, edge);
    if (!search->served[search->firing])
        return false;
    EACH_MEMBER (node, search->components, component)
        serve_at(search, *node);
    return !memchr(search->served, false, search->firing + 1);
}

/* Whether the edge serves the actor, or with an actor of -1, whether it ends at `home`. */
static bool serves(CycleSearch *search, const Edge *edge, int actor, int home) {
    if (actor < 0)
        return edge->target == home;
    lurch_monitor_able(search->monitor, lurch_survey_load(search->survey, edge->target));
    return is_moved_by(search, actor, edge) || !search->monitor->able[actor];
}

/* Extends the lap from `at` through the nearest such edge, and returns where it then is. */
static int extend_lap(CycleSearch *search, Edges *lap, int at, int actor, int home) {
    const Graph *graph = search->unmet.graph;
    Route *routes = lurch_routes_new(graph), best = {NO_ROUTE, -1, -1};
    routes[at].cost = 0;
    lurch_routes_spread(routes, search->unmet);
    int component = search->components.of[at], first = lap->count;
    EACH_MEMBER (node, search->components, component) {
        EACH_EDGE (edge, graph, *node) {
            uint64_t cost = routes[*node].cost + lurch_move_cost(graph->model, edge->move);
            if (cost < best.cost && stays(search, *node, edge) && serves(search, edge, actor, home))
                best = (Route){cost, *node, (int)(edge - graph->edges.items)};
        }
    }
    lurch_routes_follow(routes, graph, best.from, lap);
    PUSH(*lap, graph->edges.items[best.edge]);
    lurch_release(routes);
    for (int i = first; i < lap->count; i++) {
        serve_along(search, &lap->items[i]);
        serve_at(search, lap->items[i].target);
    }
    return graph->edges.items[best.edge].target;
}

static Edges find_lap(CycleSearch *search, int home) {
    Edges lap = {0};
    int at = home;
    memset(search->served, false, search->firing + 1);
    serve_at(search, home);
    for (int actor = 0; actor <= search->firing; actor++)
        if (!search->served[actor] && !lurch_survey_must_stop(search->survey))
            at = extend_lap(search, &lap, at, actor, home);
    if (at != home || lap.count == 0)
        extend_lap(search, &lap, at, -1, home);
    return lap;
}

/* `pending` holds the routes along which the obligation has been asked for and not yet met. */
static void report_nearest(CycleSearch *search, int obligation, const Route *pending,
                           bool ignored) {
    Survey *survey = search->survey;
    int best = -1;
    for (int node = 0; node < survey->graph->store.count; node++) {
        if (pending[node].cost >= (best < 0 ? NO_ROUTE : pending[best].cost) ||
            !(search->stops[node] || search->fair[search->components.of[node]]))
            continue;
        const LurchState *state = lurch_survey_load(survey, node);
        if ((lurch_cause_of_obligation(survey->model, obligation, state).ignore >= 0) == ignored)
            best = node;
    }
    if (best < 0)
        return;
    bool stops = search->stops[best];
    Cause cause =
        lurch_cause_of_obligation(survey->model, obligation, lurch_survey_load(survey, best));
    Edges onward = {0}, lap = stops ? onward : find_lap(search, best);
    if (survey->end.stopped)
        return;
    lurch_survey_go_to(survey, lurch_routes_follow(pending, survey->graph, best, &onward));
    lurch_survey_go_on(survey, onward);
    if (!stops)
        PUSH(survey->path, (Pick){PICK_LAP, 0});
    lurch_survey_go_on(survey, lap);
    lurch_survey_offer(survey, cause, survey->complete && stops);
}

static void search_obligation(Survey *survey, int obligation) {
    const LurchModel *model = survey->model;
    const LurchObligation *about = &model->obligations.items[obligation];
    Monitor *monitor = &survey->monitor;
    int count = survey->graph->store.count;
    bool *unmet = NEW(bool, count);
    CycleSearch search = {survey,
                          monitor,
                          {survey->graph, unmet, survey->view.barred},
                          .firing = model->actors.count,
                          .served = NEW(bool, model->actors.count + 1)};
    search.fair = NEW(bool, count);
    search.stops = NEW(bool, count);
    Route *pending = lurch_routes_new(survey->graph);
    for (int node = 0; node < count; node++) {
        const LurchState *state = lurch_survey_load(survey, node);
        unmet[node] = !model->holds(state, about->met);
        search.stops[node] = unmet[node] && lurch_monitor_stops(monitor, obligation, state);
        if (unmet[node] && model->holds(state, about->asked))
            pending[node].cost = lurch_survey_routes(survey)[node].cost;
    }
    lurch_routes_spread(pending, search.unmet);
    search.components = lurch_graph_components(search.unmet);
    for (int component = 0; component < search.components.count; component++)
        search.fair[component] = is_fair(&search, component);
    report_nearest(&search, obligation, pending, false);
    if (survey->model->ignores.count > 0)
        report_nearest(&search, obligation, pending, true);
    lurch_components_release(search.components);
    lurch_release(pending);
    lurch_release(unmet);
    lurch_release(search.fair);
    lurch_release(search.stops);
    lurch_release(search.served);
}

void lurch_survey_cycles(Survey *survey) {
    for (int obligation = 0; obligation < survey->model->obligations.count; obligation++)
        if (!lurch_survey_must_stop(survey))
            search_obligation(survey, obligation);
}
