/* Decides whether the ticks that a proof tried stand for all of real time.
 *
 * Every delay is a multiple of one divisor. So, as for the timed automata of Alur and Dill, a
 * state's future depends on its timers only through their *region*: the whole divisors that each
 * has left, and the order of the remainders, zero included. A move that takes no time, or that runs
 * to a deadline, does the same in every state of a region. That leaves the waits. If waiting for a
 * moment leads from each region that was reached only to another that was, then no other can be
 * reached. */
#include "prove/survey.h"

typedef LIST(uint64_t) Hashes;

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

static int compare_hashes(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Time passes only where the timer can fire, and is not yet due. */
static bool can_wait(const Graph *graph, int node, LurchState *state) {
    lurch_graph_load(graph, node, state);
    return graph->model->deadline(state) > 0 &&
           lurch_enabled(graph->model, state, graph->model->index->timer);
}

static bool regions_are_closed(const Graph *graph) {
    const LurchModel *model = graph->model;
    int most = model->variables.items[model->clock->left].length;
    Region region = {0, NEW(int64_t, most), NEW(int64_t, most), NEW(int64_t, most)};
    LurchState *state = NEW_STATE(model);
    Hashes reached = {0};
    for (int node = 0; node < graph->store.count; node++) {
        region_read(&region, model, SET_MEMBER(&graph->store, node));
        PUSH(reached, region_hash(&region, model, SET_MEMBER(&graph->store, node)));
    }
    SORT(reached, compare_hashes);
    bool closed = true;
    for (int node = 0; closed && node < reached.count; node++) {
        if (!can_wait(graph, node, state))
            continue;
        region_read(&region, model, state);
        if (region_advance(&region, model->clock->divisor)) {
            uint64_t next = region_hash(&region, model, state);
            closed = bsearch(&next, reached.items, reached.count, sizeof next, compare_hashes);
        }
    }
    lurch_release(reached.items);
    return closed;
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

/* A lone timer has nothing to be early or late for, so all that matters is that time can pass. The
 * regions do not tell whether a cycle through them can keep its spacing for ever. */
TickVerdict lurch_judge_tick(const Graph *graph) {
    const LurchModel *model = graph->model;
    const LurchClock *clock = model->clock;
    if (!clock || clock->tick == 1)
        return (TickVerdict){0};
    bool several = false, cycles = model->obligations.count > 0;
    for (int node = 0; node < graph->store.count && !several; node++)
        several = timers_pending(model, SET_MEMBER(&graph->store, node)) > 1;
    TickVerdict verdict = {
        .misses_states = several && (clock->divisor % clock->tick || !regions_are_closed(graph))};
    if (several && cycles)
        verdict.finer = 1;
    else if (verdict.misses_states || (cycles && !clock->waits_fit))
        verdict.finer = tick_to_try(model);
    return verdict;
}
