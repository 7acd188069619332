#include "parallel/pool.h"

#include "lanes/worker.h"
#include "support/clock.h"
#include "support/threads.h"

enum { PATHS_A_THREAD = 8 }; /* the fewest ordinary paths that are worth starting one */

typedef struct {
    const Plan *plan;
    Walker **walkers;
} Round;

static void paths_walk(Loop *loop, int thread, uint64_t first, uint64_t end) {
    const Round *round = loop->context;
    for (uint64_t number = first; number < end; number++) {
        if (lurch_must_stop(round->plan->deadline)) {
            loop->stopped = true;
            return;
        }
        if (round->plan->batch_paths)
            lurch_lanes_walk(round->walkers[thread], round->plan, number);
        else
            lurch_walker_walk(round->walkers[thread], round->plan, number);
    }
}

Pool lurch_pool_new(uint64_t jobs) {
    return (Pool){jobs, NEW(Walker *, jobs)};
}

Results *lurch_pool_walk(Pool *pool, Order order) {
    lurch_ranks_delegate(&order, pool->jobs);
    uint64_t each = order.plan.probe_depth || order.plan.batch_paths ? 1 : PATHS_A_THREAD;
    uint64_t threads = MAX(1, MIN(pool->jobs, order.count / each));
    for (Walker **walker = pool->walkers; walker < pool->walkers + threads; walker++) {
        *walker = *walker ? *walker : lurch_walker_new(order.plan.known->model);
        (*walker)->results.sample.halvings = order.halvings;
    }
    lurch_loop_run(&(Loop){paths_walk, &(Round){&order.plan, pool->walkers}, order.first,
                           order.first + order.count, .grain = 1 + order.count / 256 / threads},
                   threads);
    Results *results = &pool->walkers[0]->results;
    for (uint64_t thread = 1; thread < threads; thread++)
        lurch_results_merge(results, &pool->walkers[thread]->results);
    lurch_ranks_collect(results);
    return results;
}

void lurch_pool_assist(const LurchModel *model, uint64_t jobs) {
    Pool pool = lurch_pool_new(jobs);
    Findings known;
    lurch_findings_init(&known, model);
    while (lurch_ranks_wanted())
        lurch_ranks_report(lurch_pool_walk(&pool, lurch_ranks_take_order(&known)), jobs);
}
