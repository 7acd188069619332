/* The survey runs once over the graph without the edges that need a guess, and once more with them,
 * so a finding relies on a guess only if it must. For each kind of finding it lists the candidate
 * nodes, nearest first, walks to each on real states, and offers that path to a trial. */
#include "prove/survey.h"

#include "support/clock.h"

enum { MOST_TRIES = 4 }; /* in one component, at what only real states can confirm */
/* Random steps in which unobserved data may come to rest, and fewer once they have cost much. */
enum { ONWARD_STEPS = 1024, FEW_ONWARD_STEPS = 16, ONWARD_EFFORT = 1 << 22 };

/* A search of real states that keeps within a finished part of the graph needs no bound. */
#define NO_BOUND (UINT64_MAX / 2)

/* A node or a faulty step that may give a finding, with the cost of the way there. */
typedef struct {
    uint64_t cost;
    int index;
} Candidate;
typedef LIST(Candidate) Candidates;

static int compare_candidates(const void *a, const void *b) {
    const Candidate *left = a, *right = b;
    return left->cost != right->cost ? ORDER(left->cost, right->cost) : left->index - right->index;
}

bool lurch_survey_must_stop(Survey *survey) {
    if (survey->last_moment == 0 && lurch_must_stop(survey->deadline))
        survey->last_moment = lurch_now() + GRACE_SECONDS;
    return survey->end.stopped |= survey->last_moment > 0 && lurch_now() > survey->last_moment;
}

const Route *lurch_survey_routes(Survey *survey) {
    if (!survey->routes)
        survey->routes = lurch_routes_from_start(survey->view);
    return survey->routes;
}

const LurchState *lurch_survey_load(Survey *survey, int node) {
    lurch_graph_load(survey->graph, node, survey->state);
    return survey->state;
}

bool lurch_survey_rests(const Survey *survey, int node) {
    return survey->model->holds(lurch_graph_state(survey->graph, node), survey->model->may_rest);
}

static void take_outcome(Survey *survey) {
    Runner *runner = &survey->runner;
    lurch_path_append(&survey->path, runner->made, 0, runner->made.count);
    memcpy(survey->state, runner->state, survey->model->layout.size);
    runner->outcomes = 0;
}

/* Outcomes that lead to one state still differ in whether they guess or fire, and in their moments.
 */
void lurch_survey_go_on(Survey *survey, Numbers edges) {
    const Graph *graph = survey->graph;
    Runner *runner = &survey->runner;
    EACH (number, edges) {
        const Edge *edge = &graph->edges.items[*number];
        while (lurch_next_outcome(runner, survey->state, lurch_edge_move(graph, edge)))
            if (runner->ok && runner->guessed == !!(edge->flags & EDGE_GUESSED) &&
                runner->fired == !!(edge->flags & EDGE_FIRES) &&
                lurch_paths_equal(runner->moments, lurch_edge_moments(graph, edge)) &&
                IDENTICAL(survey->model, runner->state, lurch_graph_state(graph, edge->target)))
                break;
        take_outcome(survey);
    }
    lurch_release(edges.items);
}

void lurch_survey_go_by(Survey *survey, const Route *routes, int node) {
    Numbers edges = {0};
    survey->path.count = 0;
    lurch_routes_follow(routes, node, &edges);
    lurch_survey_go_on(survey, edges);
}

void lurch_survey_go_to(Survey *survey, int node) {
    lurch_survey_go_by(survey, node < 0 ? NULL : lurch_survey_routes(survey), node);
}

void lurch_survey_offer(Survey *survey, Cause cause, bool shortest) {
    cause.guessed |= !survey->view.barred;
    if (!lurch_findings_offer(survey->findings, cause, survey->path, shortest, TRIAL_EFFORT) &&
        lurch_findings_is_error(survey->findings, cause))
        lurch_fail(lurch_format("a proof met an error of the rule '%s', but cannot give its "
                                "trace; this is a bug in lurch",
                                lurch_rule_name(cause.rule)));
}

static void add_candidate(Survey *survey, Candidates *candidates, int node, uint64_t extra,
                          int index) {
    uint64_t cost = node < 0 ? 0 : lurch_survey_routes(survey)[node].cost;
    if (cost != NO_ROUTE)
        PUSH(*candidates, (Candidate){cost + extra, index});
}

/* The second pass can find only what needs a guess. */
bool lurch_survey_wants(const Survey *survey, Cause cause) {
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
    const FaultyStep *faulty = survey->graph->faulty.items;
    Candidates candidates = {0};
    for (int i = 0; i < survey->graph->faulty.count; i++)
        if (!faulty[i].cause.guessed || !survey->view.barred)
            add_candidate(survey, &candidates, faulty[i].node,
                          lurch_move_cost(survey->model, faulty[i].move), i);
    SORT(candidates, compare_candidates);
    EACH (candidate, candidates) {
        const FaultyStep *step = &faulty[candidate->index];
        if (!lurch_survey_wants(survey, step->cause) || lurch_survey_must_stop(survey))
            continue;
        lurch_survey_go_to(survey, step->node);
        while (lurch_next_outcome(&survey->runner, survey->state, step->move))
            if (meets(&survey->runner, step->cause))
                break;
        take_outcome(survey);
        lurch_survey_offer(survey, step->cause, survey->scope.shortest);
    }
    lurch_release(candidates.items);
}

/* Takes the path, and survey->state, some random steps further. */
static void wander(Survey *survey) {
    Runner *runner = &survey->runner;
    memcpy(runner->state, survey->state, survey->model->layout.size);
    runner->chooser = lurch_choose_at_random;
    runner->made.count = 0;
    int steps = lurch_effort(runner) < ONWARD_EFFORT ? ONWARD_STEPS : FEW_ONWARD_STEPS;
    for (int move; steps > 0 && (move = lurch_any_move(runner)) >= 0; steps--)
        lurch_step(runner, move);
    take_outcome(survey);
}

static bool is_deadlocked(Survey *survey) {
    return lurch_stuck(&survey->ahead, survey->state, NO_BOUND) == STUCK_DEADLOCK;
}

/* The graph cannot tell whether unobserved data still changes, so real states must. */
static bool comes_to_rest(Survey *survey, int node) {
    if (lurch_survey_rests(survey, node) || lurch_survey_must_stop(survey))
        return false;
    lurch_survey_load(survey, node);
    if (is_deadlocked(survey))
        return true;
    survey->path.count = 0;
    wander(survey);
    bool rests = is_deadlocked(survey);
    survey->end.restless |= !rests;
    return rests;
}

static void survey_deadlocks(Survey *survey) {
    Candidates candidates = {0};
    for (int node = 0; node < lurch_graph_size(survey->graph); node++)
        if (survey->outlooks[survey->components.of[node]].settles)
            add_candidate(survey, &candidates, node, 0, node);
    SORT(candidates, compare_candidates);
    uint8_t *tries = NEW(uint8_t, survey->components.count);
    EACH (candidate, candidates) {
        const LurchState *state = lurch_graph_state(survey->graph, candidate->index);
        Cause cause = lurch_cause_of_deadlock(survey->model, state, &survey->active);
        int component = survey->components.of[candidate->index];
        cause.guessed = survey->outlooks[component].guesses;
        if (!lurch_survey_wants(survey, cause) || !may_try(&tries[component]) ||
            lurch_survey_must_stop(survey))
            continue;
        lurch_survey_go_to(survey, candidate->index);
        if (lurch_findings_offer(survey->findings, cause, survey->path, survey->scope.shortest,
                                 NO_BOUND))
            continue;
        wander(survey);
        lurch_findings_offer(survey->findings, cause, survey->path, false, NO_BOUND);
    }
    lurch_release(tries);
    lurch_release(candidates.items);
}

static void survey_sending(Survey *survey) {
    Components loops = lurch_graph_components((View){survey->graph, NULL, EDGE_NOT_TAKE});
    Candidates candidates = {0};
    for (int node = 0; node < lurch_graph_size(survey->graph); node++)
        EACH_EDGE (edge, survey->graph, node)
            if (edge->flags & EDGE_SELF_SENT && loops.of[edge->target] == loops.of[node])
                add_candidate(survey, &candidates, node, 0, node);
    SORT(candidates, compare_candidates);
    uint8_t *tries = NEW(uint8_t, loops.count);
    EACH (candidate, candidates) {
        if (!may_try(&tries[loops.of[candidate->index]]) || lurch_survey_must_stop(survey))
            continue;
        const LurchState *state = lurch_survey_load(survey, candidate->index);
        int fault = lurch_sends_for_ever(&survey->ahead, state);
        if (fault < 0)
            continue;
        Cause cause = lurch_cause_of_fault(survey->model, fault, NULL);
        if (!lurch_survey_wants(survey, cause))
            continue;
        lurch_survey_go_to(survey, candidate->index);
        lurch_findings_offer(survey->findings, cause, survey->path, false, TRIAL_EFFORT);
    }
    lurch_release(tries);
    lurch_release(candidates.items);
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

SurveyEnd lurch_survey(const Graph *graph, Findings *findings, SurveyScope scope,
                       ProofLimits limits) {
    const LurchModel *model = graph->model;
    Survey survey = {{graph, NULL, 0},
                     graph,
                     model,
                     findings,
                     scope,
                     limits.jobs,
                     .deadline = limits.deadline,
                     .bytes = limits.bytes};
    survey.state = NEW_STATE(model);
    lurch_runner_init(&survey.runner, model);
    lurch_lookahead_init(&survey.ahead, model);
    lurch_monitor_init(&survey.monitor, model);
    if (scope.may_stick)
        survey.components = lurch_graph_components(survey.view);
    survey.outlooks = NEW(Outlook, survey.components.count);
    for (int component = 0; component < survey.components.count; component++)
        survey.outlooks[component] = outlook_of(&survey, component);
    bool guesses = graph->any_flags & EDGE_GUESSED;
    EACH (step, graph->faulty)
        guesses |= step->cause.guessed;
    for (int pass = 0; pass <= guesses && !survey.end.stopped; pass++) {
        survey.view.barred = pass == 0 ? EDGE_GUESSED : 0;
        survey_faults(&survey);
        if (graph->any_flags & EDGE_SELF_SENT)
            survey_sending(&survey);
        if (scope.may_stick)
            survey_deadlocks(&survey);
        lurch_survey_cycles(&survey);
        lurch_survey_goals(&survey);
        if (scope.may_stick && !model->sampled && !lurch_survey_must_stop(&survey))
            lurch_survey_traps(&survey);
        lurch_release(survey.routes);
        survey.routes = NULL;
    }
    lurch_components_release(survey.components);
    lurch_release(survey.outlooks);
    if (scope.complete && !survey.end.stopped)
        survey.end.tick = lurch_judge_tick(&survey);
    if (scope.complete && !survey.end.stopped)
        lurch_survey_premises(&survey);
    return survey.end;
}
