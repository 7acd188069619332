/* A trap shows in a component that no step leaves: the state is active all through it, and nothing
 * in the state moves, while something else does. */
#include "proof/survey.h"

static bool *states_with_exits(const LurchModel *model) {
    bool *exits = NEW(bool, model->states.count);
    EACH (transition, model->transitions)
        for (const int *target = transition->targets; target && *target >= 0; target++)
            if (!transition->handles_errors)
                exits[transition->source] |= !lurch_within(model, *target, transition->source);
    return exits;
}

static void keep_active(const Survey *survey, Numbers *states, int node) {
    int kept = 0;
    EACH (state, *states)
        if (lurch_active(survey->model, lurch_store_peek(&survey->graph->store, node), *state))
            states->items[kept++] = *state;
    states->count = kept;
}

/* Leaves in run.entered the states that are entered in the component, or that hold a move. */
static void mark_moving(Survey *survey, const int *first, const int *end) {
    const LurchModel *model = survey->model;
    Runner *runner = &survey->runner;
    uint8_t *moving = memset(runner->run.entered, 0, runner->coverage);
    for (const int *node = first; node < end; node++) {
        const LurchState *state = lurch_survey_load(survey, *node);
        for (int move = -1; (move = lurch_next_move(model, state, move)) >= 0;)
            while (lurch_runner_fan(runner, state, move))
                continue;
    }
    for (int i = 0; i < model->transitions.count; i++)
        moving[model->transitions.items[i].source] |= runner->run.fired[i];
    for (int i = model->states.count - 1; i >= 0; i--)
        if (model->states.items[i].parent >= 0)
            moving[model->states.items[i].parent] |= moving[i];
}

/* Whether it runs on, which it may do by unobserved data alone. */
static bool runs_on(Survey *survey, int component, int node) {
    if (survey->lively[component] || survey->graph->nodes.items[node].rests)
        return survey->lively[component];
    Cause cause = lurch_cause_of_deadlock(survey->model, lurch_survey_load(survey, node));
    cause.guessed = true;
    return lurch_findings_want(survey->findings, cause, survey->state);
}

/* The nearest node from which every way leads to a component where the state is trapped. */
static int point_of_no_return(Survey *survey, int state, bool *doomed) {
    const Components *components = &survey->components;
    const Route *routes = lurch_survey_routes(survey);
    int best = -1;
    for (int c = 0; c < components->count; c++) {
        doomed[c] |= !survey->bottom[c];
        for (int i = components->first[c]; doomed[c] && i < components->first[c + 1]; i++) {
            int node = components->members[i];
            doomed[c] =
                !survey->graph->nodes.items[node].open &&
                lurch_active(survey->model, lurch_store_peek(&survey->graph->store, node), state);
            EACH_EDGE(edge, survey->graph, node)
            doomed[c] &= doomed[components->of[edge->target]];
        }
    }
    for (int node = 0; node < survey->graph->store.count; node++)
        if (doomed[components->of[node]] &&
            routes[node].cost < (best < 0 ? NO_ROUTE : routes[best].cost))
            best = node;
    return best;
}

static void report_trap(Survey *survey, int state, Numbers components) {
    Cause cause = {LURCH_TRAP, state, .guessed = !survey->view.barred};
    cause.ignore = lurch_ignore_find(survey->model, LURCH_TRAP, state, NULL, NULL);
    if (!lurch_findings_want(survey->findings, cause, NULL))
        return;
    bool *doomed = NEW(bool, survey->components.count);
    EACH (component, components)
        doomed[*component] = true;
    int node = point_of_no_return(survey, state, doomed);
    lurch_release(doomed);
    if (node >= 0) {
        lurch_survey_go_to(survey, node);
        lurch_findings_add(survey->findings, cause, survey->path, true);
    }
}

void lurch_survey_traps(Survey *survey) {
    const LurchModel *model = survey->model;
    const Components *components = &survey->components;
    const bool *exits = states_with_exits(model);
    Numbers held = {0}, *traps = NEW(Numbers, model->states.count);
    for (int c = 0; c < components->count; c++) {
        const int *first = components->members + components->first[c];
        const int *end = components->members + components->first[c + 1];
        if (!survey->bottom[c] || !runs_on(survey, c, *first))
            continue;
        held.count = 0;
        for (int state = 0; state < model->states.count; state++)
            if (exits[state])
                PUSH(held, state);
        for (const int *node = first; node < end && held.count > 0; node++)
            keep_active(survey, &held, *node);
        if (held.count > 0)
            mark_moving(survey, first, end);
        /* Innermost first, as a trapped child speaks for its ancestors. */
        for (int i = held.count - 1, inner = -1; i >= 0; i--)
            if (!survey->runner.run.entered[held.items[i]] &&
                !lurch_within(model, inner, held.items[i]))
                PUSH(traps[held.items[i]], (inner = held.items[i], c));
    }
    for (int state = 0; state < model->states.count; state++)
        if (traps[state].count > 0)
            report_trap(survey, state, traps[state]);
}
