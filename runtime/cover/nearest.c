/* A breadth-first search, in which only the steps of a test count and a drain is free. It visits
 * each node at most twice: before and after a wanted goal is met. A node is expanded when a search
 * first needs it, and keeps its edges. So a small model is soon held whole, and of a large one only
 * the surroundings of the tests are. */
#include "cover/nearest.h"

#include "support/clock.h"
#include "support/tiers.h"

enum { MOST_OUTCOMES = 8192 }; /* of one move; any more are left to the walks */
enum { ROOT, EDGES_AN_EFFORT = 16, MOST_CANDIDATES = 16, POLL_NODES = 1024 };

/* A state, with the move whose turn it is. The root is before the start, and has no state. */
typedef struct {
    int state, turn;
    int twin; /* another node with the same state, or ROOT */
    int first_edge, end_edge;
    bool expanded;
    unsigned skipped; /* the caveats of the moves that have no edges yet */
    int searches[2];  /* the last that visited it, before and after a gain */
} Place;

typedef struct {
    int target;
    int first_pick, end_pick, first_goal, end_goal; /* its goals were wanted when it was made */
    uint8_t caveats;
    bool opens;
} Link;

typedef struct {
    int node, edge, parent; /* it came by that edge, from that visit */
    bool gained;
} Visit;

struct Atlas {
    Goals *goals;
    uint64_t bytes, edges_tried;
    Runner runner;
    LurchState *from;
    StateSet states;
    Numbers node_of_state;
    LIST(Place) nodes;
    LIST(Link) edges;
    Path picks;
    Numbers edge_goals, met;
    int search;
    LIST(Visit) visits;
    uint64_t limit; /* on its effort, in this search */
    Numbers way_edges;
    Path way;
};

static void atlas_clear(Atlas *atlas) {
    lurch_set_release(&atlas->states);
    atlas->states = (StateSet){.model = atlas->goals->model};
    atlas->node_of_state.count = atlas->nodes.count = atlas->edges.count = 0;
    atlas->picks.count = atlas->edge_goals.count = atlas->way_edges.count = 0;
    atlas->runner.capped = false;
    PUSH(atlas->nodes, (Place){.turn = START});
}

Atlas *lurch_atlas_new(Goals *goals, uint64_t bytes) {
    Atlas *atlas = NEW(Atlas, 1);
    *atlas = (Atlas){goals, bytes, .from = NEW_STATE(goals->model)};
    lurch_runner_init(&atlas->runner, goals->model);
    atlas_clear(atlas);
    return atlas;
}

void lurch_atlas_release(Atlas *atlas) {
    lurch_set_release(&atlas->states);
    void *blocks[] = {atlas->node_of_state.items, atlas->nodes.items,      atlas->edges.items,
                      atlas->picks.items,         atlas->edge_goals.items, atlas->visits.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        lurch_release(blocks[i]);
}

/* A list may have twice the room that it uses. */
static bool is_full(const Atlas *atlas) {
    uint64_t each = LURCH_STABLE_SIZE(atlas->goals->model) + sizeof(Place) + 3 * sizeof(Visit);
    return atlas->nodes.count * each + atlas->edges.count * sizeof(Link) +
               atlas->picks.count * sizeof(Pick) + atlas->edge_goals.count * sizeof(int) >
           atlas->bytes / 2;
}

static uint64_t effort_of(const Atlas *atlas) {
    return lurch_effort(&atlas->runner) + atlas->edges_tried / EDGES_AN_EFFORT;
}

static bool must_stop(const Atlas *atlas) {
    return effort_of(atlas) > atlas->limit || is_full(atlas) || lurch_interrupted();
}

static int node_find(Atlas *atlas, const LurchState *state, int turn) {
    int number = lurch_set_add(&atlas->states, state);
    if (number == atlas->node_of_state.count)
        PUSH(atlas->node_of_state, ROOT);
    int *first = &atlas->node_of_state.items[number];
    for (int node = *first; node != ROOT; node = atlas->nodes.items[node].twin)
        if (atlas->nodes.items[node].turn == turn)
            return node;
    PUSH(atlas->nodes, (Place){number, turn, .twin = *first});
    return *first = atlas->nodes.count - 1;
}

static void edge_add(Atlas *atlas, int node, Outcome outcome) {
    const Runner *runner = &atlas->runner;
    Link edge = {node_find(atlas, runner->state, outcome.turn), atlas->picks.count,
                 .first_goal = atlas->edge_goals.count, .caveats = outcome.caveats, outcome.opens};
    EACH (goal, atlas->met)
        if (atlas->goals->wanted[*goal])
            PUSH(atlas->edge_goals, *goal);
    edge.end_goal = atlas->edge_goals.count;
    if (edge.target == node && edge.end_goal == edge.first_goal)
        return;
    lurch_path_append(&atlas->picks, runner->made, 0, runner->made.count);
    edge.end_pick = atlas->picks.count;
    PUSH(atlas->edges, edge);
}

/* False if the search had to stop before it tried each outcome. */
static bool move_try(Atlas *atlas, int node, int move) {
    Runner *runner = &atlas->runner;
    for (runner->outcomes = 0; !must_stop(atlas);) {
        lurch_goals_prepare(atlas->goals, runner);
        runner->capped |= runner->outcomes == MOST_OUTCOMES;
        if (runner->outcomes == MOST_OUTCOMES || !lurch_next_outcome(runner, atlas->from, move))
            return true;
        atlas->met.count = 0;
        Outcome outcome = lurch_goals_review(atlas->goals, runner, move,
                                             atlas->nodes.items[node].turn, 0, &atlas->met);
        if (runner->ok)
            edge_add(atlas, node, outcome);
    }
    return false;
}

/* False if the node is left with only some of its edges. */
static bool node_expand(Atlas *atlas, int node) {
    Goals *goals = atlas->goals;
    const LurchModel *model = goals->model;
    Place place = atlas->nodes.items[node];
    if (place.expanded && !(place.skipped & goals->allowed))
        return true;
    if (node % POLL_NODES == 0)
        lurch_tiers_poll();
    place = (Place){.first_edge = atlas->edges.count, .turn = place.turn, .state = place.state};
    bool whole = node != ROOT || move_try(atlas, node, START);
    if (node != ROOT)
        model->restore(
            memcpy(atlas->from, SET_MEMBER(&atlas->states, place.state), model->layout.step), true);
    for (int move = -1;
         node != ROOT && whole && (move = lurch_next_move(model, atlas->from, move)) >= 0;) {
        unsigned barred = lurch_move_caveats(model, move, place.turn) & ~goals->allowed;
        place.skipped |= barred;
        whole = barred || move_try(atlas, node, move);
    }
    goals->met |= place.skipped;
    Place *kept = &atlas->nodes.items[node];
    kept->first_edge = place.first_edge;
    kept->end_edge = atlas->edges.count;
    kept->skipped = place.skipped;
    return kept->expanded = whole;
}

static bool edge_gains(const Atlas *atlas, const Link *edge) {
    return edge->first_goal < edge->end_goal &&
           lurch_goals_any_wanted(atlas->goals, atlas->edge_goals.items + edge->first_goal,
                                  edge->end_goal - edge->first_goal);
}

static void visit_add(Atlas *atlas, Visit visit) {
    int *search = &atlas->nodes.items[visit.node].searches[visit.gained];
    if (*search != atlas->search)
        PUSH(atlas->visits, visit);
    *search = atlas->search;
}

/* Follows the edges that are steps of a test, or else the others. False if it must stop. */
static bool visit_follow(Atlas *atlas, int number, bool opening) {
    Visit visit = atlas->visits.items[number];
    if (!opening && atlas->nodes.items[visit.node].turn == CALM)
        return true;
    bool whole = node_expand(atlas, visit.node);
    Place place = atlas->nodes.items[visit.node];
    for (int at = place.first_edge; at < place.end_edge; at++) {
        const Link *edge = &atlas->edges.items[at];
        if (edge->opens == opening && !(edge->caveats & ~atlas->goals->allowed))
            visit_add(atlas,
                      (Visit){edge->target, at, number, visit.gained || edge_gains(atlas, edge)});
    }
    atlas->edges_tried += 1 + place.end_edge - place.first_edge;
    return whole && !must_stop(atlas);
}

/* It is best to stay, since coming back would cost steps, and next best to go where there is more
 * to gain. */
static int merit_of(Atlas *atlas, int node) {
    if (node == atlas->visits.items[0].node)
        return 2;
    node_expand(atlas, node);
    Place place = atlas->nodes.items[node];
    for (int at = place.first_edge; at < place.end_edge; at++)
        if (edge_gains(atlas, &atlas->edges.items[at]))
            return 1;
    return 0;
}

/* The best visit from `first` on at which a way can end, or -1. */
static int best_end(Atlas *atlas, int first) {
    int best = -1, best_merit = -1;
    for (int at = first, tried = 0; at < atlas->visits.count && tried < MOST_CANDIDATES; at++) {
        Visit visit = atlas->visits.items[at];
        if (!visit.gained || atlas->nodes.items[visit.node].turn != CALM)
            continue;
        int merit = merit_of(atlas, visit.node);
        best = merit > best_merit ? at : best;
        best_merit = MAX(merit, best_merit);
        tried++;
    }
    return best;
}

static Path way_to(Atlas *atlas, int visit) {
    atlas->way_edges.count = atlas->way.count = 0;
    for (; visit > 0; visit = atlas->visits.items[visit].parent)
        PUSH(atlas->way_edges, atlas->visits.items[visit].edge);
    for (int at = atlas->way_edges.count - 1; at >= 0; at--) {
        const Link *edge = &atlas->edges.items[atlas->way_edges.items[at]];
        lurch_path_append(&atlas->way, atlas->picks, edge->first_pick, edge->end_pick);
    }
    return atlas->way;
}

Way lurch_nearest(Atlas *atlas, const LurchState *from, int most_steps, uint64_t effort) {
    if (is_full(atlas))
        atlas_clear(atlas);
    atlas->search++;
    atlas->limit = effort_of(atlas) + effort;
    atlas->visits.count = 0;
    visit_add(atlas, (Visit){.node = from ? node_find(atlas, from, CALM) : ROOT});
    bool whole = true;
    for (int steps = 0, first = 0; first < atlas->visits.count; steps++) {
        for (int at = first; whole && at < atlas->visits.count; at++)
            whole = visit_follow(atlas, at, false);
        int best = best_end(atlas, first);
        if (best >= 0)
            return (Way){WAY_FOUND, steps, way_to(atlas, best)};
        if (!whole || steps == most_steps)
            return (Way){.end = WAY_UNKNOWN};
        for (int end = atlas->visits.count; first < end; first++)
            whole = whole && visit_follow(atlas, first, true);
    }
    return (Way){.end = whole && !atlas->runner.capped ? WAY_NONE : WAY_UNKNOWN};
}

void lurch_atlas_distrust(Atlas *atlas) {
    EACH (edge, atlas->way_edges)
        atlas->edges.items[*edge].end_goal = atlas->edges.items[*edge].first_goal;
}
