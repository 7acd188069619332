/* The requirements that ask for some run to reach a condition: `reachable` from the start, and
 * `recoverable` from everywhere. */
#include "prove/survey.h"

/* Nodes are numbered in the order of their distance from the start. So a witness lies among the
 * first few times as many as come before the first that meets the claim. */
enum { WITNESS_SPREAD = 4, WITNESS_NODES = 4096 };

static bool meets(const Survey *survey, int node, int claim) {
    return survey->model->holds(lurch_graph_state(survey->graph, node), claim);
}

static void witness_find(Survey *survey, int claim) {
    int count = lurch_graph_size(survey->graph), first = 0, best = -1;
    while (first < count && !meets(survey, first, claim))
        first++;
    if (first >= count)
        return;
    int near = (int)MIN(count, WITNESS_NODES + WITNESS_SPREAD * (int64_t)first);
    bool *inside = memset(NEW(bool, count), true, near);
    Route *routes = lurch_routes_from_start((View){survey->graph, inside, survey->view.barred});
    for (int node = first; node < near; node++)
        if (routes[node].cost < (best < 0 ? NO_ROUTE : routes[best].cost) &&
            meets(survey, node, claim))
            best = node;
    if (best >= 0) {
        lurch_survey_go_by(survey, routes, best);
        lurch_survey_offer(survey, lurch_cause_of_witness(claim), true);
    }
    lurch_release(routes);
    lurch_release(inside);
}

/* For each component, whether a run from it may reach the claim. One that comes to the edge of what
 * was searched may. Each component comes after those that it leads to, so one pass is enough. */
static bool *hopes_find(const Survey *survey, int claim) {
    bool *hopeful = NEW(bool, survey->components.count);
    for (int component = 0; component < survey->components.count; component++)
        EACH_MEMBER (node, survey->components, component) {
            hopeful[component] = hopeful[component] || survey->graph->nodes.items[*node].open ||
                                 meets(survey, *node, claim);
            EACH_EDGE (edge, survey->graph, *node)
                hopeful[component] |= hopeful[survey->components.of[edge->target]];
        }
    return hopeful;
}

static void nearest_loss_report(Survey *survey, const bool *hopeful, int fault, bool ignored) {
    const Graph *graph = survey->graph;
    uint64_t least = NO_ROUTE;
    int best = -1;
    Cause cause = {0};
    for (int node = 0; node < lurch_graph_size(graph); node++) {
        if (hopeful[survey->components.of[node]] ||
            lurch_survey_routes(survey)[node].cost >= least || lurch_survey_rests(survey, node))
            continue;
        Cause here = lurch_cause_of_fault(survey->model, fault, lurch_graph_state(graph, node));
        if ((here.ignore >= 0) == ignored) {
            least = survey->routes[best = node].cost;
            cause = here;
        }
    }
    if (best < 0 || !lurch_survey_wants(survey, cause))
        return;
    cause.guessed = !survey->view.barred;
    lurch_survey_go_to(survey, best);
    lurch_findings_add(survey->findings, cause, survey->path, true);
}

void lurch_survey_goals(Survey *survey) {
    EACH (claim, survey->model->claims) {
        int number = (int)(claim - survey->model->claims.items);
        if (lurch_survey_must_stop(survey))
            return;
        if (lurch_claim_is_goal(claim) &&
            lurch_survey_wants(survey, lurch_cause_of_witness(number)))
            witness_find(survey, number);
        if (claim->kind != LURCH_CLAIM_RECOVERABLE || !survey->scope.may_stick)
            continue;
        bool *hopeful = hopes_find(survey, number);
        nearest_loss_report(survey, hopeful, claim->fault, false);
        if (survey->model->ignores.count > 0)
            nearest_loss_report(survey, hopeful, claim->fault, true);
        lurch_release(hopeful);
    }
}
