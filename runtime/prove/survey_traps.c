/* A trap shows in a component that no step leaves: the state is active all through it, and nothing
 * in the state moves, while something else does. Its trace ends at the point of no return. */
#include "prove/survey.h"

/* For each component, the states that are active in it and are bound to end up trapped. */
typedef struct {
    Numbers states;
    int *first; /* those of component c are from first[c] to first[c + 1] */
} Trapped;

bool lurch_can_be_left(const LurchModel *model, int state) {
    EACH (number, model->index->exits[state]) {
        const LurchTransition *transition = &model->transitions.items[*number];
        for (const int *target = transition->targets; target && *target >= 0; target++)
            if (!transition->handles_errors && !lurch_within(model, *target, state))
                return true;
    }
    return false;
}

static bool stays_active(const Survey *survey, int component, int state) {
    EACH_MEMBER (node, survey->components, component)
        if (!lurch_active(survey->model, lurch_graph_state(survey->graph, *node), state))
            return false;
    return true;
}

void lurch_sources_mark(Runner *runner) {
    const LurchModel *model = runner->model;
    EACH (note, runner->notes)
        if (note->choice == LURCH_FIRED)
            for (int state = model->transitions.items[(int)note->value].source; state >= 0;
                 state = model->states.items[state].parent)
                runner->run.entered[state] = 1;
    runner->notes.count = 0;
}

/* Marks in run.entered the states that are entered in the component, or that hold a move. */
static void mark_moving(Survey *survey, int component) {
    Runner *runner = &survey->runner;
    runner->run.logs = true;
    runner->notes.count = 0;
    EACH_MEMBER (node, survey->components, component) {
        const LurchState *state = lurch_survey_load(survey, *node);
        for (int move = -1; (move = lurch_next_move(survey->model, state, move)) >= 0;)
            while (lurch_next_outcome(runner, state, move))
                lurch_sources_mark(runner);
    }
    runner->run.logs = false;
}

static void add_trapped(Survey *survey, Trapped *trapped, int component, int node) {
    const LurchModel *model = survey->model;
    Numbers *held = &survey->active;
    uint8_t *moving = survey->runner.run.entered;
    lurch_active_states(model, lurch_graph_state(survey->graph, node), held);
    int count = 0;
    EACH (state, *held)
        if (lurch_can_be_left(model, *state) && stays_active(survey, component, *state)) {
            held->items[count++] = *state;
            moving[*state] = 0;
        }
    if (count > 0)
        mark_moving(survey, component);
    /* Innermost first, as a trapped child speaks for its ancestors. */
    for (int inner = -1; count-- > 0;)
        if (!moving[held->items[count]] && !lurch_within(model, inner, held->items[count]))
            PUSH(trapped->states, inner = held->items[count]);
}

static bool is_trapped(const Trapped *trapped, int component, int state) {
    for (int i = trapped->first[component]; i < trapped->first[component + 1]; i++)
        if (trapped->states.items[i] == state)
            return true;
    return false;
}

static bool has_no_escape(const Survey *survey, const Trapped *trapped, int component, int state) {
    EACH_MEMBER (node, survey->components, component) {
        if (survey->graph->nodes.items[*node].open)
            return false;
        EACH_EDGE (edge, survey->graph, *node) {
            int next = survey->components.of[edge->target];
            if (next != component && !is_trapped(trapped, next, state))
                return false;
        }
    }
    return stays_active(survey, component, state);
}

/* A state is bound to be trapped here only if it is so in every component that this one leads to.
 * So the candidates can be taken from any one of those. */
static void add_inherited(const Survey *survey, Trapped *trapped, int component) {
    int next = -1;
    EACH_MEMBER (node, survey->components, component)
        EACH_EDGE (edge, survey->graph, *node)
            if (survey->components.of[edge->target] != component)
                next = survey->components.of[edge->target];
    if (next < 0)
        return;
    for (int i = trapped->first[next]; i < trapped->first[next + 1]; i++)
        if (has_no_escape(survey, trapped, component, trapped->states.items[i]))
            PUSH(trapped->states, trapped->states.items[i]);
}

/* A component that is not lively may run on by unobserved data alone. */
static Trapped trapped_find(Survey *survey) {
    const Components *components = &survey->components;
    Trapped trapped = {.first = NEW(int, components->count + 1)};
    for (int component = 0; component < components->count; component++) {
        Outlook outlook = survey->outlooks[component];
        int node = components->members[components->first[component]];
        if (outlook.bottom &&
            (outlook.lively || !(outlook.settles || lurch_survey_rests(survey, node))) &&
            !lurch_survey_must_stop(survey))
            add_trapped(survey, &trapped, component, node);
        else if (!outlook.bottom && trapped.states.count > 0)
            add_inherited(survey, &trapped, component);
        trapped.first[component + 1] = trapped.states.count;
    }
    return trapped;
}

/* For each state, the nearest node from which it is bound to be trapped, or -1. */
static int *points_of_no_return(Survey *survey, const Trapped *trapped) {
    const Route *routes = lurch_survey_routes(survey);
    int count = survey->model->states.count,
        *nearest = memset(NEW(int, count), -1, count * sizeof(int));
    for (int node = 0; node < lurch_graph_size(survey->graph); node++) {
        int component = survey->components.of[node];
        for (int i = trapped->first[component]; i < trapped->first[component + 1]; i++) {
            int *best = &nearest[trapped->states.items[i]];
            if (routes[node].cost < (*best < 0 ? NO_ROUTE : routes[*best].cost))
                *best = node;
        }
    }
    return nearest;
}

static void report_traps(Survey *survey, const Trapped *trapped) {
    int *nearest = points_of_no_return(survey, trapped);
    for (int state = 0; state < survey->model->states.count; state++) {
        if (nearest[state] < 0)
            continue;
        Cause cause = {LURCH_TRAP, state, .guessed = !survey->view.barred};
        cause.ignore = lurch_ignore_find(survey->model, LURCH_TRAP, state, NULL, NULL);
        if (!lurch_findings_want(survey->findings, cause, NULL) || lurch_survey_must_stop(survey))
            continue;
        lurch_survey_go_to(survey, nearest[state]);
        lurch_findings_add(survey->findings, cause, survey->path, true);
    }
    lurch_release(nearest);
}

void lurch_survey_traps(Survey *survey) {
    Trapped trapped = trapped_find(survey);
    if (trapped.states.count > 0)
        report_traps(survey, &trapped);
    lurch_release(trapped.first);
    lurch_release(trapped.states.items);
}
