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

/* musl gives a thread 128 KB of stack, which the code of a large model can overflow. */
static bool worker_start(Worker *worker) {
    enum { LEAST_STACK = 8 << 20 };
    pthread_attr_t attributes;
    size_t size = 0;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_setstacksize(&attributes, MAX(size, LEAST_STACK));
    bool started = pthread_create(&worker->thread, &attributes, work, worker) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* If a thread cannot be started, the others simply do its share. */
void lurch_loop_run(Loop *loop, uint64_t threads) {
    uint64_t grains = (loop->end - loop->first + loop->grain - 1) / loop->grain;
    int wanted = (int)MAX(1, MIN(threads, grains)), started = 1;
    atomic_uint_fast64_t next = loop->first;
    Worker *workers = NEW(Worker, wanted);
    for (int i = 0; i < wanted; i++)
        workers[i] = (Worker){loop, &next, .number = i};
    while (started < wanted && worker_start(&workers[started]))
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
