/* The argument is that of prove/survey_time.c, for the timers of both charts together. A pair's
 * future depends on them only through their region. If waiting leads from each region that was
 * reached only to others that were, then no moment shows more. */
#include "diff/moments.h"

#include "findings/chart.h"

typedef LIST(int64_t) Times;
typedef LIST(uint64_t) Hashes;

/* The time left to each timer of the `from` states, doubled so that there is room between any two.
 */
static void times_read(const Lockstep *lockstep, Times *times) {
    times->count = 0;
    EACH_SIDE (number) {
        const LurchModel *model = lockstep->sides[number].runner.model;
        const LurchState *state = lockstep->sides[number].from;
        int pending = model->clock ? (int)lurch_value(model, state, model->clock->pending, 0) : 0;
        for (int timer = 0; timer < pending; timer++)
            PUSH(*times, 2 * (int64_t)lurch_value(model, state, model->clock->left, timer));
    }
}

/* A hash of the `from` states without their times, which it clears. */
static uint64_t untimed_hash(const Lockstep *lockstep) {
    uint64_t hash = 0;
    EACH_SIDE (number) {
        const LurchModel *model = lockstep->sides[number].runner.model;
        LurchState *state = lockstep->sides[number].from;
        if (model->clock)
            lurch_times_clear(model, state);
        model->restore(state, true);
        hash = lurch_mix(hash + state->hash);
    }
    return hash;
}

/* Adds each timer's whole divisors, and how many remainders are above 0 and at most its own. */
static uint64_t region_hash(uint64_t hash, Times times, int64_t divisor) {
    EACH (time, times) {
        int rank = 0;
        EACH (other, times)
            rank += *other % divisor > 0 && *other % divisor <= *time % divisor;
        hash = lurch_mix(lurch_mix(hash + *time / divisor) + rank);
    }
    return hash;
}

/* Lets time pass into the next region. False if that is a deadline. */
static bool region_advance(Times times, int64_t divisor) {
    int64_t passing = divisor;
    bool is_early = times.count > 0;
    EACH (time, times)
        passing = MIN(passing, MAX(*time % divisor, 1));
    EACH (time, times)
        is_early &= (*time -= passing) > 0;
    return is_early;
}

static int hashes_compare(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Timers that are all due together have nothing to be early or late for. It takes one wait that
 * fits within every delay to show that they never come apart. */
bool lurch_moments_suffice(const Product *product) {
    const Lockstep *lockstep = product->lockstep;
    const LurchPair *pair = lockstep->pair;
    Hashes reached = {0}, later = {0};
    Times times = {0};
    JointMoves moves = {0};
    bool together = (pair->margin ? pair->margin : pair->tick) < pair->shortest;
    for (int node = 0; pair->divisor && node < product->nodes.count; node++) {
        lurch_product_load(product, node);
        lurch_lockstep_moves(lockstep, false, &moves);
        times_read(lockstep, &times);
        EACH (time, times)
            together &= *time == times.items[0];
        uint64_t untimed = untimed_hash(lockstep);
        PUSH(reached, region_hash(untimed, times, 2 * pair->divisor));
        if (moves.count && moves.items[0].input >= 0 && region_advance(times, 2 * pair->divisor))
            PUSH(later, region_hash(untimed, times, 2 * pair->divisor));
    }
    SORT(reached, hashes_compare);
    bool closed = true;
    EACH (hash, later)
        closed =
            closed && bsearch(hash, reached.items, reached.count, sizeof *hash, hashes_compare);
    return together || closed;
}
