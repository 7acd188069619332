#include "support/threads.h"

#include <pthread.h>

typedef struct {
    Loop *loop;
    atomic_uint_fast64_t *next;
    int number;
    pthread_t thread;
    const char *failure;
} Worker;

static void grains_take(void *context) {
    const Worker *worker = context;
    Loop *loop = worker->loop;
    for (uint64_t first;
         !loop->stopped && (first = atomic_fetch_add(worker->next, loop->grain)) < loop->end;)
        loop->body(loop, worker->number, first, MIN(first + loop->grain, loop->end));
}

static void *work(void *context) {
    Worker *worker = context;
    if ((worker->failure = lurch_attempt(grains_take, worker)))
        worker->loop->stopped = true;
    return NULL;
}

/* If a thread cannot be started, the others simply do its share. */
void lurch_loop_run(Loop *loop, uint64_t threads) {
    uint64_t grains = (loop->end - loop->first + loop->grain - 1) / loop->grain;
    int wanted = (int)MAX(1, MIN(threads, grains)), started = 1;
    atomic_uint_fast64_t next = loop->first;
    Worker *workers = NEW(Worker, wanted);
    for (int i = 0; i < wanted; i++)
        workers[i] = (Worker){loop, &next, .number = i};
    while (started < wanted &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(workers);
    const char *failure = workers[0].failure;
    for (int i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        failure = failure ? failure : workers[i].failure;
    }
    lurch_release(workers);
    if (failure)
        lurch_fail(failure);
}
