/* Decides whether the ticks that a proof tried stand for all of real time.
 *
 * Every delay is a multiple of one divisor. So, as for the timed automata of Alur and Dill, a
 * state's future depends on its timers only through their *region*: the whole divisors that each
 * has left, and the order of the remainders, zero included. A move that takes no time, or that runs
 * to a deadline, does the same in every state of a region. That leaves the waits. If waiting for a
 * moment leads from each region that was reached only to another that was, then no other can be
 * reached.
 *
 * A cycle may still need a finer spacing than any one state does. But every run in real time is a
 * path in the graph of regions, so an obligation that no cycle of that graph breaks is kept. */
#include "prove/survey.h"

typedef struct {
    uint64_t hash; /* of its region */
    int node;
} Member;

typedef struct {
    int count;
    int64_t *whole, *rank; /* for each timer; a remainder of 0 has the rank 0 */
    int64_t *remainders;
} Region;

static int timers_pending(const LurchModel *model, const LurchState *state) {
    return (int)lurch_value(model, state, model->clock->pending, 0);
}

/* The rank of a remainder is how many timers have one above 0 and no greater. */
static void region_rank(Region *region) {
    for (int i = 0; i < region->count; i++) {
        region->rank[i] = 0;
        for (int other = 0; other < region->count; other++)
            region->rank[i] +=
                region->remainders[other] > 0 && region->remainders[other] <= region->remainders[i];
    }
}

/* Remainders are doubled, so that there is room between any two. */
static void region_read(Region *region, const LurchModel *model, const LurchState *state) {
    region->count = timers_pending(model, state);
    for (int i = 0; i < region->count; i++) {
        int64_t left = (int64_t)lurch_value(model, state, model->clock->left, i);
        region->whole[i] = left / model->clock->divisor;
        region->remainders[i] = 2 * (left % model->clock->divisor);
    }
    region_rank(region);
}

/* Lets time pass into the next region. False if that is the first timer's deadline. */
static bool region_advance(Region *region, int64_t divisor) {
    int64_t passing = 2 * divisor;
    for (int i = 0; i < region->count; i++)
        passing = MIN(passing, MAX(region->remainders[i], 1));
    for (int i = 0; i < region->count; i++)
        if ((region->remainders[i] -= passing) < 0) {
            region->remainders[i] += 2 * divisor;
            region->whole[i]--;
        }
    region_rank(region);
    return region->whole[0] > 0 || (region->whole[0] == 0 && region->remainders[0] > 0);
}

/* Of the state's identity, with the region in place of the times. */
static uint64_t region_hash(const Region *region, const LurchModel *model,
                            const LurchState *state) {
    static const int sizes[] = {[LURCH_U8] = 1,  [LURCH_I8] = 1,  [LURCH_I16] = 2,
                                [LURCH_I32] = 4, [LURCH_I64] = 8, [LURCH_REAL] = 8};
    const LurchVariable *left = &model->variables.items[model->clock->left];
    size_t end_of_times = left->offset + (size_t)left->length * sizes[left->type];
    uint64_t hash = 0;
    for (size_t at = model->layout.hidden; at < model->layout.unobserved; at++)
        if (at < left->offset || at >= end_of_times)
            hash = lurch_mix(hash + ((const uint8_t *)state)[at]);
    for (int i = 0; i < region->count; i++)
        hash = lurch_mix(lurch_mix(hash + region->whole[i]) + region->rank[i]);
    return hash;
}

static int compare_regions(const void *a, const void *b) {
    return ORDER(((const Member *)a)->hash, ((const Member *)b)->hash);
}

static int compare_members(const void *a, const void *b) {
    int order = compare_regions(a, b);
    return order ? order : ((const Member *)a)->node - ((const Member *)b)->node;
}

/* Time passes only where the timer can fire, and is not yet due. */
static bool can_wait(const Graph *graph, int node, LurchState *state) {
    lurch_graph_load(graph, node, state);
    return graph->model->deadline(state) > 0 &&
           lurch_enabled(graph->model, state, graph->model->index->timer);
}

/* The regions that a graph reached. Each is known by the first of its nodes, its leader. */
typedef struct {
    Member *members; /* all the nodes, by region */
    int *leaders;    /* for each node */
    int *later;      /* for each node: the leader of the region that waiting leads to, or -1 */
    bool closed;     /* waiting leads to no other region */
} Regions;

static Regions regions_find(const Graph *graph) {
    const LurchModel *model = graph->model;
    int most = model->variables.items[model->clock->left].length, count = lurch_graph_size(graph);
    Region region = {0, NEW(int64_t, most), NEW(int64_t, most), NEW(int64_t, most)};
    Regions regions = {NEW(Member, count), NEW(int, count), NEW(int, count), true};
    LurchState *state = NEW_STATE(model);
    for (int node = 0; node < count; node++) {
        region_read(&region, model, SET_MEMBER(&graph->store, node));
        regions.members[node] =
            (Member){region_hash(&region, model, SET_MEMBER(&graph->store, node)), node};
    }
    qsort(regions.members, count, sizeof(Member), compare_members);
    for (const Member *member = regions.members, *first = member; member < regions.members + count;
         member++) {
        first = member->hash == first->hash ? first : member;
        regions.leaders[member->node] = first->node;
    }
    for (int node = 0; regions.closed && node < count; node++) {
        regions.later[node] = -1;
        if (!can_wait(graph, node, state))
            continue;
        region_read(&region, model, state);
        if (!region_advance(&region, model->clock->divisor))
            continue;
        Member next = {region_hash(&region, model, state), 0};
        const Member *found = bsearch(&next, regions.members, count, sizeof next, compare_regions);
        regions.closed = found;
        regions.later[node] = found ? regions.leaders[found->node] : -1;
    }
    return regions;
}

static void edge_add_to_leader(Graph *quotient, const Regions *regions, const Edge *edge) {
    PUSH(quotient->edges, (Edge){regions->leaders[edge->target], edge->label, edge->flags});
}

/* The graph of regions has the nodes of the proof's, but only leaders have edges. Any other move
 * does the same in all of a region, and one edge to the next region stands for all the waits. */
static Graph quotient_of(const Graph *graph, const Regions *regions) {
    const LurchModel *model = graph->model;
    Graph quotient = {model, graph->store, .labels = graph->labels};
    for (int start = 0; start < graph->nodes.items[0].first_edge; start++)
        edge_add_to_leader(&quotient, regions, &graph->edges.items[start]);
    for (int node = 0; node < lurch_graph_size(graph); node++) {
        PUSH(quotient.nodes, (Node){.first_edge = quotient.edges.count});
        if (regions->leaders[node] != node)
            continue;
        EACH_EDGE (edge, graph, node)
            if (model->moves.items[lurch_edge_move(graph, edge)].kind != LURCH_MOVE_WAIT)
                edge_add_to_leader(&quotient, regions, edge);
        if (regions->later[node] >= 0)
            PUSH(quotient.edges, (Edge){regions->later[node], model->index->timer, EDGE_NOT_TAKE});
    }
    PUSH(quotient.nodes, (Node){.first_edge = quotient.edges.count});
    return quotient;
}

/* Time runs on without bound only if each timer is somewhere absent, or has a whole number of
 * divisors left. A cycle in which it stands still is in the proof's own graph too. */
static bool time_runs_on(Numbers nodes, void *context) {
    const Graph *graph = context;
    const LurchModel *model = graph->model;
    const LurchClock *clock = model->clock;
    const LurchState *first = SET_MEMBER(&graph->store, nodes.items[0]);
    for (int timer = 0; timer < timers_pending(model, first); timer++) {
        double event = lurch_value(model, first, clock->events, timer);
        bool stays_between = true;
        for (int i = 0; stays_between && i < nodes.count; i++) {
            const LurchState *state = SET_MEMBER(&graph->store, nodes.items[i]);
            bool present = false;
            for (int other = 0; other < timers_pending(model, state); other++)
                if (lurch_value(model, state, clock->events, other) == event) {
                    present = true;
                    stays_between &=
                        (int64_t)lurch_value(model, state, clock->left, other) % clock->divisor !=
                        0;
                }
            stays_between &= present;
        }
        if (stays_between)
            return false;
    }
    return true;
}

static bool may_miss_cycles(const Survey *survey, const Regions *regions) {
    const LurchModel *model = survey->model;
    Graph quotient = quotient_of(survey->graph, regions);
    Survey over_regions = *survey;
    bool may = false;
    over_regions.graph = &quotient;
    over_regions.view = (View){.graph = &quotient};
    for (int i = 0; !may && i < model->obligations.count; i++) {
        int claim = model->faults.items[model->obligations.items[i].fault].breaks - 1;
        const Finding *known = lurch_findings_about(survey->findings, claim);
        may = (!known || known->cause.ignore >= 0) &&
              lurch_survey_may_cycle(&over_regions, i, time_runs_on, &quotient);
    }
    lurch_release(quotient.nodes.items);
    lurch_release(quotient.edges.items);
    return may;
}

/* The longest whole number of milliseconds that divides the delays at least four times, and is at
 * most half of the present tick. */
static int64_t tick_to_try(const LurchModel *model) {
    int64_t divisor = model->clock->divisor,
            most = MIN(divisor / 4, model->clock->tick / 2) / model->time_scale;
    for (int64_t parts = divisor / model->time_scale / MAX(most, 1); most > 1 && parts < 1 << 20;
         parts++)
        if (divisor % (parts * model->time_scale) == 0 &&
            divisor / parts / model->time_scale <= most)
            return divisor / parts / model->time_scale;
    return 1;
}

/* A lone timer has nothing to be early or late for, so all that matters is that time can pass. */
TickVerdict lurch_judge_tick(Survey *survey) {
    const Graph *graph = survey->graph;
    const LurchModel *model = graph->model;
    const LurchClock *clock = model->clock;
    if (!clock || clock->tick == 1)
        return (TickVerdict){0};
    bool several = false, cycles = model->obligations.count > 0;
    for (int node = 0; node < lurch_graph_size(graph) && !several; node++)
        several = timers_pending(model, SET_MEMBER(&graph->store, node)) > 1;
    if (!several)
        return (TickVerdict){.finer = cycles && !clock->waits_fit ? tick_to_try(model) : 0};
    Regions regions = clock->divisor % clock->tick ? (Regions){0} : regions_find(graph);
    bool coarse = !regions.closed || (cycles && may_miss_cycles(survey, &regions));
    lurch_release(regions.members);
    lurch_release(regions.leaders);
    lurch_release(regions.later);
    return (TickVerdict){coarse ? tick_to_try(model) : 0, .misses_states = !regions.closed};
}
