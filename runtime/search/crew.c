#include "search/crew.h"

#include "core/clock.h"
#include "lanes/scout.h"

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
} Job;

static void *work(void *argument) {
    Job *job = argument;
    Round *round = job->round;
    for (uint64_t first; (first = atomic_fetch_add(&round->next, round->chunk)) < round->end;)
        for (uint64_t number = first; number < MIN(first + round->chunk, round->end); number++) {
            if (lurch_must_stop(round->plan->deadline))
                return NULL;
            if (round->plan->batch_paths)
                lurch_scout_batch(job->walker, round->plan, number);
            else
                lurch_walker_walk(job->walker, round->plan, number);
        }
    return NULL;
}

Crew lurch_crew_new(uint64_t jobs) {
    return (Crew){jobs, NEW(Walker *, jobs)};
}

static Walker *walker_ready(Crew *crew, int number, const Order *order) {
    if (!crew->walkers[number])
        crew->walkers[number] = lurch_walker_new(order->plan.known->model);
    crew->walkers[number]->harvest.sample.halvings = order->halvings;
    return crew->walkers[number];
}

/* If a thread cannot be started, the others simply do its share. */
Harvest *lurch_crew_walk(Crew *crew, Order order) {
    lurch_ranks_delegate(&order, crew->jobs);
    uint64_t each = order.plan.probe_depth || order.plan.batch_paths ? 1 : PATHS_A_THREAD;
    int threads = (int)MAX(1, MIN(crew->jobs, order.count / each)), started = 0;
    Round round = {&order.plan, order.first, order.first + order.count,
                   1 + order.count / 256 / threads};
    Job *jobs = NEW(Job, threads);
    for (; started < threads; started++) {
        jobs[started] = (Job){&round, .walker = walker_ready(crew, started, &order)};
        if (started > 0 && pthread_create(&jobs[started].thread, NULL, work, &jobs[started]) != 0)
            break;
    }
    work(&jobs[0]);
    for (int job = 1; job < started; job++)
        pthread_join(jobs[job].thread, NULL);
    Harvest *harvest = &crew->walkers[0]->harvest;
    for (int job = 1; job < started; job++)
        lurch_harvest_merge(harvest, &crew->walkers[job]->harvest);
    lurch_release(jobs);
    lurch_ranks_collect(harvest);
    return harvest;
}

void lurch_crew_assist(const LurchModel *model, uint64_t jobs) {
    Crew crew = lurch_crew_new(jobs);
    Findings known;
    lurch_findings_init(&known, model);
    while (lurch_ranks_wanted())
        lurch_ranks_report(lurch_crew_walk(&crew, lurch_ranks_take_order(&known)), jobs);
}
