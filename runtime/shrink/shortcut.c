#include "shrink/shortcut.h"

#include "support/clock.h"

enum {
    GOAL = -1,            /* where an edge leads that shows the cause */
    LEAST_LAYERS = 4,     /* the effort must be so many times what the path's own states take */
    BYTES_AN_EFFORT = 32, /* of a state that is copied and stored */
    MOST_BYTES = 64 << 20
};

typedef struct {
    int from, to, move;
    int outcome; /* as lurch_next_outcome counts them */
} Edge;

typedef struct {
    Shrinker *shrinker;
    Runner *runner;
    LurchState *from;
    StateSet states; /* the path's own come first */
    LIST(Edge) edges;
    Numbers first_edges; /* for each state that was expanded, and then their end */
    int start_picks;     /* those of the path's first step */
    int end, end_picks; /* the path's last state before its lap or its fault, and the place of it */
} Neighbourhood;

/* Adds the states of the path, and returns how many there are. */
static int path_add(Neighbourhood *near) {
    Trial *trial = near->shrinker->trial;
    Path path = near->shrinker->finding->path;
    int next = near->start_picks = lurch_trial_begin(trial, path);
    /* The last step of a path is kept, if it is what shows the cause. */
    while (trial->runner.ok && (next < path.count || trial->shown.count == 0)) {
        near->end = lurch_set_add(&near->states, trial->runner.state);
        near->end_picks = next;
        if (next == path.count || path.items[next].choice == PICK_LAP)
            break;
        next = lurch_trial_advance(trial, path, next);
    }
    return near->states.count;
}

/* Whether the runner's last step shows the cause. It sees only what needs no looking ahead. */
static bool shows_cause(Neighbourhood *near) {
    const Runner *runner = near->runner;
    const LurchModel *model = runner->model;
    Cause cause = near->shrinker->finding->cause;
    EACH (fault, runner->faults)
        if (lurch_cause_same(cause, lurch_cause_of_fault(model, *fault, runner->state)))
            return true;
    if (cause.rule == RULE_WITNESS)
        return lurch_step_was_sound(runner) && model->holds(runner->state, cause.subject);
    return lurch_cause_is_deadlock(cause) && runner->ok &&
           lurch_next_move(model, runner->state, -1) < 0 &&
           !model->holds(runner->state, model->may_rest) &&
           lurch_cause_same(cause, lurch_cause_of_deadlock(model, runner->state,
                                                           &near->shrinker->trial->active));
}

static void state_load(Neighbourhood *near, int state) {
    const LurchModel *model = near->runner->model;
    model->restore(memcpy(near->from, SET_MEMBER(&near->states, state), model->layout.step), true);
    near->runner->outcomes = 0;
}

/* Adds the state's edges. False if the shrinker's effort passed the limit first. */
static bool state_expand(Neighbourhood *near, int state, uint64_t limit) {
    Shrinker *shrinker = near->shrinker;
    Runner *runner = near->runner;
    const LurchModel *model = runner->model;
    bool in_time = true;
    state_load(near, state);
    for (int move = -1; in_time && (move = lurch_next_move(model, near->from, move)) >= 0;)
        while (in_time && lurch_next_outcome(runner, near->from, move)) {
            shrinker->overhead += 1 + model->layout.size / BYTES_AN_EFFORT;
            in_time = lurch_shrinker_effort(shrinker) < limit;
            if (runner->guessed && !shrinker->finding->cause.guessed)
                continue;
            if (shows_cause(near))
                PUSH(near->edges, (Edge){state, GOAL, move, runner->outcomes});
            else if (runner->ok)
                PUSH(near->edges, (Edge){state, lurch_set_add(&near->states, runner->state), move,
                                         runner->outcomes});
        }
    PUSH(near->first_edges, near->edges.count);
    return in_time;
}

/* False if it gave up within the path's own states. */
static bool explore(Neighbourhood *near, int own, uint64_t effort) {
    uint64_t began = lurch_shrinker_effort(near->shrinker);
    int most = (int)(MOST_BYTES / (LURCH_STABLE_SIZE(near->runner->model) + 4 * sizeof(Edge)));
    PUSH(near->first_edges, 0);
    for (int state = 0; state < own; state++) {
        int due = MIN(own, state + 1 + own / 16); /* with some slack, as states differ in cost */
        if (!state_expand(near, state, began + effort / LEAST_LAYERS / own * due))
            return false;
    }
    for (int state = own; state < near->states.count && near->states.count < most; state++)
        if (!state_expand(near, state, began + effort) || lurch_interrupted())
            break;
    return true;
}

/* The cheapest way from the first state to another, by its last edge. */
typedef struct {
    uint64_t cost;
    const Edge *edge;
    bool queued;
} Way;

/* The method of Bellman and Ford, with a queue. Edges cost much the same, so few states are queued
 * twice. `ways` has a place for GOAL too. */
static void ways_find(const Neighbourhood *near, Way *ways) {
    Numbers queue = {0};
    PUSH(queue, 0);
    for (int at = 0; at < queue.count; at++) {
        int state = queue.items[at];
        ways[state].queued = false;
        for (int i = near->first_edges.items[state]; i < near->first_edges.items[state + 1]; i++) {
            const Edge *edge = &near->edges.items[i];
            Way *way = &ways[edge->to];
            uint64_t cost = ways[state].cost + lurch_move_cost(near->runner->model, edge->move);
            if (edge->to == 0 || (way->edge && way->cost <= cost))
                continue;
            if (!way->queued && edge->to != GOAL && edge->to + 1 < near->first_edges.count)
                PUSH(queue, edge->to);
            *way = (Way){cost, edge, true};
        }
    }
    lurch_release(queue.items);
}

/* Tries the way to the state, followed by the path from the place `rest` on. */
static bool way_try(Neighbourhood *near, const Way *ways, int state, int rest) {
    Shrinker *shrinker = near->shrinker;
    Path path = shrinker->finding->path;
    Numbers edges = {0};
    for (; ways[state].edge; state = ways[state].edge->from)
        PUSH(edges, (int)(ways[state].edge - near->edges.items));
    shrinker->attempt.count = 0;
    lurch_path_append(&shrinker->attempt, path, 0, near->start_picks);
    while (edges.count > 0) {
        Edge edge = near->edges.items[edges.items[--edges.count]];
        state_load(near, edge.from);
        for (int i = 0; i < edge.outcome; i++)
            lurch_next_outcome(near->runner, near->from, edge.move);
        lurch_path_append(&shrinker->attempt, near->runner->made, 0, near->runner->made.count);
    }
    lurch_release(edges.items);
    lurch_path_append(&shrinker->attempt, path, rest, path.count);
    return state == 0 && lurch_shrinker_try(shrinker);
}

bool lurch_shortcut(Shrinker *shrinker, uint64_t effort) {
    Neighbourhood near = {shrinker, &shrinker->trial->ahead.runner, NEW_STATE(shrinker->model),
                          .states.model = shrinker->model};
    int own = path_add(&near);
    bool shorter = false;
    if (own > 1 && explore(&near, own, effort)) {
        Way *block = NEW(Way, near.states.count + 1), *ways = block - GOAL;
        ways_find(&near, ways);
        shorter = way_try(&near, ways, GOAL, shrinker->finding->path.count) ||
                  way_try(&near, ways, near.end, near.end_picks);
        lurch_release(block);
    }
    near.runner->outcomes = 0;
    lurch_set_release(&near.states);
    lurch_release(near.from);
    lurch_release(near.edges.items);
    lurch_release(near.first_edges.items);
    return shorter;
}
