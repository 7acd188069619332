#include "proof/survey.h"

enum { MOST_TRIES = 4, ONWARD_STEPS = 1024 };

/* Something to follow up, cheapest first. */
typedef struct {
    uint64_t cost;
    int index;
} Lead;
typedef LIST(Lead) Leads;

static int compare_leads(const void *a, const void *b) {
    const Lead *left = a, *right = b;
    return left->cost != right->cost ? ORDER(left->cost, right->cost) : left->index - right->index;
}

const Route *lurch_survey_routes(Survey *survey) {
    const Graph *graph = survey->graph;
    if (!survey->routes) {
        survey->routes = lurch_routes_new(graph);
        for (int i = graph->nodes.items[0].first_edge - 1; i >= 0; i--)
            if (lurch_view_has(survey->view, &graph->edges.items[i]))
                survey->routes[graph->edges.items[i].target] = (Route){0, -1, i};
        lurch_routes_spread(survey->routes, survey->view);
    }
    return survey->routes;
}

const LurchState *lurch_survey_load(Survey *survey, int node) {
    lurch_store_load(&survey->graph->store, node, survey->state);
    return survey->state;
}

static void take_outcome(Survey *survey) {
    Runner *runner = &survey->runner;
    lurch_path_append(&survey->path, runner->tape.made, 0, runner->tape.made.count);
    memcpy(survey->state, runner->state, survey->model->layout.size);
    runner->tape.fanned = 0;
}

void lurch_survey_go_on(Survey *survey) {
    Runner *runner = &survey->runner;
    EACH (edge, survey->edges) {
        const LurchState *target = lurch_store_peek(&survey->graph->store, edge->target);
        while (lurch_runner_fan(runner, survey->state, edge->move))
            if (runner->ok && runner->guessed == !!(edge->flags & EDGE_GUESSED) &&
                lurch_identical(survey->model, runner->state, target))
                break;
        take_outcome(survey);
    }
    survey->edges.count = 0;
}

void lurch_survey_go_to(Survey *survey, int node) {
    survey->path.count = 0;
    if (node >= 0)
        lurch_routes_follow(lurch_survey_routes(survey), survey->graph, node, &survey->edges);
    lurch_survey_go_on(survey);
}

static void add_lead(Survey *survey, Leads *leads, int node, uint64_t extra, int index) {
    uint64_t cost = node < 0 ? 0 : lurch_survey_routes(survey)[node].cost;
    if (cost != NO_ROUTE)
        PUSH(*leads, (Lead){cost + extra, index});
}

/* The second pass can find only what needs a guess. */
static bool wanted(const Survey *survey, Cause cause, const LurchState *state) {
    cause.guessed = !survey->view.barred;
    return lurch_findings_want(survey->findings, cause, state);
}

static bool meets(const Runner *runner, Cause cause) {
    for (int i = 0; i < runner->run.fault_count; i++)
        if (lurch_cause_same(
                cause, lurch_cause_of_fault(runner->model, runner->run.faults[i], runner->state)))
            return runner->guessed == cause.guessed;
    return false;
}

static void survey_faults(Survey *survey) {
    const Mishap *mishaps = survey->graph->mishaps.items;
    Leads leads = {0};
    for (int i = 0; i < survey->graph->mishaps.count; i++)
        if (!mishaps[i].cause.guessed || !survey->view.barred)
            add_lead(survey, &leads, mishaps[i].node,
                     lurch_move_cost(survey->model, mishaps[i].move), i);
    SORT(leads, compare_leads);
    EACH (lead, leads) {
        const Mishap *mishap = &mishaps[lead->index];
        if (!wanted(survey, mishap->cause, NULL))
            continue;
        lurch_survey_go_to(survey, mishap->node);
        while (lurch_runner_fan(&survey->runner, survey->state, mishap->move))
            if (meets(&survey->runner, mishap->cause))
                break;
        take_outcome(survey);
        lurch_findings_offer(survey->findings, mishap->cause, survey->path, survey->complete);
    }
    lurch_release(leads.items);
}

/* The graph cannot tell whether unobserved data still changes, so real states must. */
static bool gets_stuck(Survey *survey, Cause cause) {
    Runner *runner = &survey->runner;
    if (lurch_findings_offer(survey->findings, cause, survey->path, survey->complete))
        return true;
    memcpy(runner->state, survey->state, survey->model->layout.size);
    runner->tape.mode = TAPE_RANDOM;
    runner->tape.made.count = 0;
    for (int step = 0, words = (survey->model->moves.count + 63) / 64; step < ONWARD_STEPS;
         step++) {
        const uint64_t *moves = lurch_moves(survey->model, runner->state);
        int move = lurch_pick(moves, words, lurch_random(&runner->run.random));
        if (move < 0 || !lurch_runner_step(runner, move))
            break;
    }
    take_outcome(survey);
    return lurch_findings_offer(survey->findings, cause, survey->path, false);
}

static void survey_deadlocks(Survey *survey) {
    const Graph *graph = survey->graph;
    Leads leads = {0};
    LIST(uint64_t) tried = {0};
    for (int node = 0; node < graph->store.count; node++)
        if (!survey->lively[survey->components.of[node]] && !graph->nodes.items[node].rests)
            add_lead(survey, &leads, node, 0, node);
    SORT(leads, compare_leads);
    EACH (lead, leads) {
        Cause cause =
            lurch_cause_of_deadlock(survey->model, lurch_survey_load(survey, lead->index));
        if (!wanted(survey, cause, survey->state))
            continue;
        uint64_t key = cause.states + survey->bottom[survey->components.of[lead->index]];
        int tries = 0;
        EACH (other, tried)
            tries += *other == key;
        if (tries == MOST_TRIES)
            continue;
        PUSH(tried, key);
        lurch_survey_go_to(survey, lead->index);
        gets_stuck(survey, cause);
    }
    lurch_release(leads.items);
}

static void survey_sending(Survey *survey) {
    Components loops = lurch_graph_components((View){survey->graph, NULL, EDGE_NOT_TAKE});
    Leads leads = {0};
    for (int node = 0; node < survey->graph->store.count; node++)
        EACH_EDGE(edge, survey->graph, node)
    if (edge->flags & EDGE_SELF_SENT && loops.of[edge->target] == loops.of[node])
        add_lead(survey, &leads, node, 0, node);
    SORT(leads, compare_leads);
    uint8_t *tries = NEW(uint8_t, loops.count);
    EACH (lead, leads) {
        if (tries[loops.of[lead->index]] == MOST_TRIES)
            continue;
        tries[loops.of[lead->index]]++;
        const LurchState *state = lurch_survey_load(survey, lead->index);
        int fault = lurch_sends_for_ever(&survey->findings->trial.stuck, state);
        if (fault < 0 || !wanted(survey, lurch_cause_of_fault(survey->model, fault, NULL), NULL))
            continue;
        lurch_survey_go_to(survey, lead->index);
        lurch_findings_offer(survey->findings, lurch_cause_of_fault(survey->model, fault, NULL),
                             survey->path, false);
    }
    lurch_release(tries);
    lurch_release(leads.items);
    lurch_components_release(loops);
}

static void classify_components(Survey *survey) {
    const Components *components = &survey->components;
    survey->lively = NEW(bool, components->count);
    survey->bottom = memset(NEW(bool, components->count), true, components->count);
    for (int i = 0; i < survey->graph->store.count; i++) {
        int node = components->members[i], own = components->of[node];
        bool open = survey->graph->nodes.items[node].open;
        survey->lively[own] |= open;
        survey->bottom[own] &= !open;
        EACH_EDGE(edge, survey->graph, node) {
            int other = components->of[edge->target];
            survey->lively[own] |= edge->flags & EDGE_CHANGES || survey->lively[other];
            survey->bottom[own] &= other == own;
        }
    }
}

void lurch_survey(const Graph *graph, Findings *findings, bool complete) {
    const LurchModel *model = graph->model;
    Survey survey = {{graph, NULL, 0}, graph, model, findings, .complete = complete};
    survey.state = lurch_allocate(model->layout.size);
    lurch_runner_init(&survey.runner, model);
    survey.components = lurch_graph_components(survey.view);
    classify_components(&survey);
    bool guesses = graph->any_flags & EDGE_GUESSED;
    EACH (mishap, graph->mishaps)
        guesses |= mishap->cause.guessed;
    for (int pass = 0; pass <= guesses; pass++) {
        survey.view.barred = pass == 0 ? EDGE_GUESSED : 0;
        survey_faults(&survey);
        if (graph->any_flags & EDGE_SELF_SENT)
            survey_sending(&survey);
        survey_deadlocks(&survey);
        lurch_survey_cycles(&survey);
        if (!model->sampled)
            lurch_survey_traps(&survey);
        lurch_release(survey.routes);
        survey.routes = NULL;
    }
    lurch_components_release(survey.components);
    lurch_release(survey.lively);
    lurch_release(survey.bottom);
}
