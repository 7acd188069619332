#include "proof/survey.h"

enum { MOST_TRIES = 4 }; /* in one component, at what only real states can confirm */
/* Random steps in which unobserved data may come to rest, and fewer once they have cost much. */
enum { ONWARD_STEPS = 1024, FEW_ONWARD_STEPS = 16, ONWARD_EFFORT = 1 << 22 };

/* A search of real states that keeps within a finished part of the graph needs no bound. */
#define NO_BOUND (UINT64_MAX / 2)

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

/* Outcomes that lead to one state still differ in whether they guess, and in whether they fire. */
void lurch_survey_go_on(Survey *survey, Edges edges) {
    Runner *runner = &survey->runner;
    EACH (edge, edges) {
        const LurchState *target = lurch_store_peek(&survey->graph->store, edge->target);
        while (lurch_runner_fan(runner, survey->state, edge->move))
            if (runner->ok && runner->guessed == !!(edge->flags & EDGE_GUESSED) &&
                runner->fired == !!(edge->flags & EDGE_FIRES) &&
                lurch_identical(survey->model, runner->state, target))
                break;
        take_outcome(survey);
    }
    lurch_release(edges.items);
}

void lurch_survey_go_to(Survey *survey, int node) {
    Edges edges = {0};
    survey->path.count = 0;
    if (node >= 0)
        lurch_routes_follow(lurch_survey_routes(survey), survey->graph, node, &edges);
    lurch_survey_go_on(survey, edges);
}

void lurch_survey_offer(Survey *survey, Cause cause, bool shortest) {
    cause.guessed |= !survey->view.barred;
    if (!lurch_findings_offer(survey->findings, cause, survey->path, shortest) &&
        lurch_findings_is_error(survey->findings, cause))
        lurch_fail(lurch_format("a proof met an error of the rule '%s', but cannot give its "
                                "trace; this is a bug in lurch",
                                lurch_rule_name(cause.rule)));
}

static void add_lead(Survey *survey, Leads *leads, int node, uint64_t extra, int index) {
    uint64_t cost = node < 0 ? 0 : lurch_survey_routes(survey)[node].cost;
    if (cost != NO_ROUTE)
        PUSH(*leads, (Lead){cost + extra, index});
}

/* The second pass can find only what needs a guess. */
static bool wanted(const Survey *survey, Cause cause) {
    cause.guessed |= !survey->view.barred;
    return lurch_findings_want(survey->findings, cause, &survey->active);
}

static bool may_try(uint8_t *tries) {
    return *tries < MOST_TRIES && ++*tries;
}

static bool meets(const Runner *runner, Cause cause) {
    EACH (fault, runner->faults)
        if (lurch_cause_same(cause, lurch_cause_of_fault(runner->model, *fault, runner->state)))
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
        if (!wanted(survey, mishap->cause))
            continue;
        lurch_survey_go_to(survey, mishap->node);
        while (lurch_runner_fan(&survey->runner, survey->state, mishap->move))
            if (meets(&survey->runner, mishap->cause))
                break;
        take_outcome(survey);
        lurch_survey_offer(survey, mishap->cause, survey->complete);
    }
    lurch_release(leads.items);
}

/* Takes the path, and survey->state, some random steps further. */
static void wander(Survey *survey) {
    Runner *runner = &survey->runner;
    memcpy(runner->state, survey->state, survey->model->layout.size);
    runner->run.tape = &runner->tape;
    runner->tape.mode = TAPE_RANDOM;
    runner->tape.made.count = 0;
    int steps = lurch_runner_effort(runner) < ONWARD_EFFORT ? ONWARD_STEPS : FEW_ONWARD_STEPS;
    for (int move; steps > 0 && (move = lurch_runner_any_move(runner)) >= 0; steps--)
        lurch_runner_step(runner, move);
    take_outcome(survey);
}

static bool is_deadlocked(Survey *survey) {
    Cause cause;
    return lurch_stuck_test(&survey->findings->trial.stuck, survey->state, NO_BOUND, &cause) &&
           lurch_cause_is_deadlock(cause);
}

/* The graph cannot tell whether unobserved data still changes, so real states must. */
static bool comes_to_rest(Survey *survey, int node) {
    if (survey->graph->nodes.items[node].rests)
        return false;
    lurch_survey_load(survey, node);
    if (is_deadlocked(survey))
        return true;
    survey->path.count = 0;
    wander(survey);
    bool rests = is_deadlocked(survey);
    survey->restless |= !rests;
    return rests;
}

static void survey_deadlocks(Survey *survey) {
    Leads leads = {0};
    for (int node = 0; node < survey->graph->store.count; node++)
        if (survey->outlooks[survey->components.of[node]].settles)
            add_lead(survey, &leads, node, 0, node);
    SORT(leads, compare_leads);
    uint8_t *tries = NEW(uint8_t, survey->components.count);
    Trial *trial = &survey->findings->trial;
    uint64_t patience = trial->patience;
    trial->patience = NO_BOUND;
    EACH (lead, leads) {
        const LurchState *state = lurch_store_peek(&survey->graph->store, lead->index);
        Cause cause = lurch_cause_of_deadlock(survey->model, state, &survey->active);
        int component = survey->components.of[lead->index];
        cause.guessed = survey->outlooks[component].guesses;
        if (!wanted(survey, cause) || !may_try(&tries[component]))
            continue;
        lurch_survey_go_to(survey, lead->index);
        if (lurch_findings_offer(survey->findings, cause, survey->path, survey->complete))
            continue;
        wander(survey);
        lurch_findings_offer(survey->findings, cause, survey->path, false);
    }
    trial->patience = patience;
    lurch_release(tries);
    lurch_release(leads.items);
}

static void survey_sending(Survey *survey) {
    Components loops = lurch_graph_components((View){survey->graph, NULL, EDGE_NOT_TAKE});
    Leads leads = {0};
    for (int node = 0; node < survey->graph->store.count; node++)
        EACH_EDGE (edge, survey->graph, node)
            if (edge->flags & EDGE_SELF_SENT && loops.of[edge->target] == loops.of[node])
                add_lead(survey, &leads, node, 0, node);
    SORT(leads, compare_leads);
    uint8_t *tries = NEW(uint8_t, loops.count);
    EACH (lead, leads) {
        if (!may_try(&tries[loops.of[lead->index]]))
            continue;
        const LurchState *state = lurch_survey_load(survey, lead->index);
        int fault = lurch_sends_for_ever(&survey->findings->trial.stuck, state);
        if (fault < 0)
            continue;
        Cause cause = lurch_cause_of_fault(survey->model, fault, NULL);
        if (!wanted(survey, cause))
            continue;
        lurch_survey_go_to(survey, lead->index);
        lurch_findings_offer(survey->findings, cause, survey->path, false);
    }
    lurch_release(tries);
    lurch_release(leads.items);
    lurch_components_release(loops);
}

/* It needs the outlooks of the components that this one leads to. */
static Outlook outlook_of(Survey *survey, int component) {
    const Components *components = &survey->components;
    Outlook outlook = {.bottom = true, .settles = true};
    EACH_MEMBER (node, *components, component) {
        bool open = survey->graph->nodes.items[*node].open;
        outlook.lively |= open;
        outlook.bottom &= !open;
        EACH_EDGE (edge, survey->graph, *node) {
            outlook.lively |= edge->flags & EDGE_CHANGES;
            outlook.guesses |= edge->flags & EDGE_GUESSED;
            if (components->of[edge->target] == component)
                continue;
            Outlook next = survey->outlooks[components->of[edge->target]];
            outlook.bottom = false;
            outlook.lively |= next.lively;
            outlook.settles &= next.settles;
            outlook.guesses |= next.guesses;
        }
    }
    int member = components->members[components->first[component]];
    outlook.settles &= !outlook.lively && (!outlook.bottom || comes_to_rest(survey, member));
    return outlook;
}

bool lurch_survey(const Graph *graph, Findings *findings, bool complete) {
    const LurchModel *model = graph->model;
    Survey survey = {{graph, NULL, 0}, graph, model, findings, .complete = complete};
    survey.state = lurch_allocate(model->layout.size);
    lurch_runner_init(&survey.runner, model);
    survey.components = lurch_graph_components(survey.view);
    survey.outlooks = NEW(Outlook, survey.components.count);
    for (int component = 0; component < survey.components.count; component++)
        survey.outlooks[component] = outlook_of(&survey, component);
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
    lurch_release(survey.outlooks);
    return survey.restless;
}
