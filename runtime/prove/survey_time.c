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

enum { GRAIN = 1 << 13 };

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

/* Of the state's identity, with the region in place of the times, which it clears. Never 0. */
static uint64_t region_hash(const Region *region, const LurchModel *model, LurchState *state) {
    uint32_t end = model->layout.unobserved;
    lurch_times_clear(model, state);
    memset((char *)state + end, 0, -end % sizeof(Word));
    uint64_t hash = 0;
    for (uint32_t word = 1; word * sizeof(Word) < end; word++)
        hash = lurch_mix(hash + ((const Word *)state)[word]);
    for (int i = 0; i < region->count; i++)
        hash = lurch_mix(lurch_mix(hash + region->whole[i]) + region->rank[i]);
    return MAX(hash, 1);
}

/* The regions that a proof reached. Each is known by the first of its nodes, its leader. */
typedef struct {
    const Store *store;
    /* For each node, the hashes of its region and of the one that waiting leads to, or 0. Later
     * they are the leaders of those, and -1 for none. */
    int64_t *own, *later;
    bool closed; /* waiting leads to no other region */
} Regions;

/* Time passes only where the timer can fire, and is not yet due. */
static void regions_hash(Loop *loop, int thread, uint64_t first, uint64_t end) {
    (void)thread;
    const Regions *regions = loop->context;
    const LurchModel *model = regions->store->model;
    int most = model->variables.items[model->clock->left].length;
    int64_t *room = NEW(int64_t, 3 * most);
    Region region = {0, room, room + most, room + most + most};
    LurchState *state = NEW_STATE(model);
    Cursor cursor = {0};
    lurch_cursor_open(&cursor, regions->store);
    for (int node = (int)first; node < (int)end; node++) {
        model->restore(memcpy(state, lurch_cursor_load(&cursor, node), model->layout.step), false);
        bool waits = model->deadline(state) > 0 && lurch_enabled(model, state, model->index->timer);
        region_read(&region, model, state);
        regions->own[node] = (int64_t)region_hash(&region, model, state);
        if (waits && region_advance(&region, model->clock->divisor))
            regions->later[node] = (int64_t)region_hash(&region, model, state);
    }
    lurch_cursor_release(cursor);
    lurch_release(state);
    lurch_release(room);
}

static uint64_t probe_of(int64_t hash) {
    return lurch_words_hash((const uint64_t *)&hash, 1);
}

static Regions regions_find(const Store *store, uint64_t jobs) {
    enum { LOOK_AHEAD = 16 };
    int count = store->states.count;
    Regions regions = {store, NEW(int64_t, count + LOOK_AHEAD), NEW(int64_t, count + LOOK_AHEAD),
                       true};
    Table leaders = {1, .stride = 2};
    lurch_loop_run(&(Loop){regions_hash, &regions, .end = count, .grain = GRAIN}, jobs);
    for (int node = 0; node < count; node++) {
        uint64_t row[] = {regions.own[node], node};
        lurch_table_reserve(&leaders, leaders.count + 1, jobs);
        lurch_table_prefetch(&leaders, probe_of(regions.own[node + LOOK_AHEAD]));
        int number = lurch_table_add(&leaders, row, probe_of(regions.own[node]));
        regions.own[node] = (int64_t)lurch_table_row(&leaders, number)[1];
    }
    for (int node = 0; regions.closed && node < count; node++) {
        uint64_t hash = regions.later[node], probe = probe_of(regions.later[node]);
        lurch_table_prefetch(&leaders, probe_of(regions.later[node + LOOK_AHEAD]));
        int number = hash ? lurch_table_find(&leaders, &hash, &probe) : ABSENT;
        regions.closed = !hash || number != ABSENT;
        regions.later[node] = number == ABSENT ? -1 : (int64_t)lurch_table_row(&leaders, number)[1];
    }
    lurch_table_release(leaders);
    return regions;
}

static void edge_add_to_leader(Graph *quotient, const Regions *regions, const Edge *edge) {
    PUSH(quotient->edges, (Edge){(int)regions->own[edge->target], edge->label, edge->flags});
}

/* The graph of regions has the nodes of the proof's, but only leaders have edges. Any other move
 * does the same in all of a region, and one edge to the next region stands for all the waits. */
static Graph quotient_of(const Graph *graph, const Regions *regions) {
    const LurchModel *model = graph->model;
    Graph quotient = {model, graph->cursor, .labels = graph->labels};
    for (int start = 0; start < graph->nodes.items[0].first_edge; start++)
        edge_add_to_leader(&quotient, regions, &graph->edges.items[start]);
    for (int node = 0; node < lurch_graph_size(graph); node++) {
        PUSH(quotient.nodes, (Node){.first_edge = quotient.edges.count});
        if (regions->own[node] != node)
            continue;
        EACH_EDGE (edge, graph, node)
            if (model->moves.items[lurch_edge_move(graph, edge)].kind != LURCH_MOVE_WAIT)
                edge_add_to_leader(&quotient, regions, edge);
        if (regions->later[node] >= 0)
            PUSH(quotient.edges,
                 (Edge){(int)regions->later[node], model->index->timer, EDGE_NOT_TAKE});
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
    int timers = timers_pending(model, lurch_graph_state(graph, nodes.items[0]));
    for (int timer = 0; timer < timers; timer++) {
        double event =
            lurch_value(model, lurch_graph_state(graph, nodes.items[0]), clock->events, timer);
        bool stays_between = true;
        for (int i = 0; stays_between && i < nodes.count; i++) {
            const LurchState *state = lurch_graph_state(graph, nodes.items[i]);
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
    const Store *store = &graph->cursor->store;
    for (int number = 0; number < store->states.count && !several; number++)
        several = timers_pending(model, lurch_cursor_load(graph->cursor, number)) > 1;
    if (!several)
        return (TickVerdict){.finer = cycles && !clock->waits_fit ? tick_to_try(model) : 0};
    Regions regions =
        clock->divisor % clock->tick ? (Regions){0} : regions_find(store, survey->jobs);
    bool coarse = !regions.closed || (cycles && may_miss_cycles(survey, &regions));
    lurch_release(regions.own);
    lurch_release(regions.later);
    return (TickVerdict){coarse ? tick_to_try(model) : 0, .misses_states = !regions.closed};
}
