/* A loop whose laps are shared among threads. */
#ifndef RUNTIME_THREADS_H
#define RUNTIME_THREADS_H

#include "support/support.h"

#include <stdatomic.h>

typedef struct Loop Loop;
struct Loop {
    /* Does the laps from `first` up to `end`. Threads are numbered from 0, which is the caller. */
    void (*body)(Loop *loop, int thread, uint64_t first, uint64_t end);
    void *context;
    uint64_t first, end;
    uint64_t grain;      /* the laps that a thread takes at a time; they are taken in order */
    atomic_bool stopped; /* no more are taken; a body may set it, and a failure does */
};

/* It uses no more threads than there are grains. If one of them fails, so does the caller. */
void lurch_loop_run(Loop *loop, uint64_t threads);

#endif
