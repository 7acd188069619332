#include "parallel/pool.h"

#include "lanes/worker.h"
#include "support/clock.h"

#include <pthread.h>
#include <stdatomic.h>

enum { PATHS_A_THREAD = 8 }; /* the fewest ordinary paths that are worth starting one */

typedef struct {
    const Plan *plan;
    atomic_uint_fast64_t next;
    uint64_t end, chunk;
} Round;

typedef struct {
    Round *round;
    Walker *walker;
    pthread_t thread;
    const char *failure;
} Job;

static void walk_chunks(void *argument) {
    Job *job = argument;
    Round *round = job->round;
    for (uint64_t first; (first = atomic_fetch_add(&round->next, round->chunk)) < round->end;)
        for (uint64_t number = first; number < MIN(first + round->chunk, round->end); number++) {
            if (lurch_must_stop(round->plan->deadline))
                return;
            if (round->plan->batch_paths)
                lurch_lanes_walk(job->walker, round->plan, number);
            else
                lurch_walker_walk(job->walker, round->plan, number);
        }
}

/* A thread that fails leaves nothing for the others to begin. */
static void *work(void *argument) {
    Job *job = argument;
    if ((job->failure = lurch_attempt(walk_chunks, job)))
        job->round->next = job->round->end;
    return NULL;
}

Pool lurch_pool_new(uint64_t jobs) {
    return (Pool){jobs, NEW(Walker *, jobs)};
}

static Walker *walker_ready(Pool *pool, int number, const Order *order) {
    if (!pool->walkers[number])
        pool->walkers[number] = lurch_walker_new(order->plan.known->model);
    pool->walkers[number]->results.sample.halvings = order->halvings;
    return pool->walkers[number];
}

/* If a thread cannot be started, the others simply do its share. */
Results *lurch_pool_walk(Pool *pool, Order order) {
    lurch_ranks_delegate(&order, pool->jobs);
    uint64_t each = order.plan.probe_depth || order.plan.batch_paths ? 1 : PATHS_A_THREAD;
    int threads = (int)MAX(1, MIN(pool->jobs, order.count / each)), started = 1;
    Round round = {&order.plan, order.first, order.first + order.count,
                   1 + order.count / 256 / threads};
    Job *jobs = NEW(Job, threads);
    for (int job = 0; job < threads; job++)
        jobs[job] = (Job){&round, .walker = walker_ready(pool, job, &order)};
    while (started < threads &&
           pthread_create(&jobs[started].thread, NULL, work, &jobs[started]) == 0)
        started++;
    work(&jobs[0]);
    for (int job = 1; job < started; job++)
        pthread_join(jobs[job].thread, NULL);
    for (int job = 0; job < started; job++)
        if (jobs[job].failure)
            lurch_fail(jobs[job].failure);
    Results *results = &pool->walkers[0]->results;
    for (int job = 1; job < started; job++)
        lurch_results_merge(results, &pool->walkers[job]->results);
    lurch_release(jobs);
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
