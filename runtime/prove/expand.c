#include "prove/expand.h"

#include <sched.h>

enum {
    CHUNK_WORDS = 1 << 12, /* that a chunk's records should not pass */
    WINDOW_CHUNKS = 1024,  /* between two of these, faster code can take over */
    CHUNKS_A_THREAD = 8,   /* the fewest that are worth starting one */
    MOST_THREADS = 16,     /* more would only wait to commit */
    SPINS = 1 << 10
};

struct Expander {
    Store *store;
    const LurchModel *model;
    uint64_t jobs;
    Worker *workers[MOST_THREADS];
    bool fitted[MOST_THREADS];          /* to the present shape of the store */
    uint64_t nodes, effort, successors; /* of late, to size chunks by */
    bool met_fault;                     /* so no move sleeps */
    const Worker *blocked;              /* its chunk needs another shape */
    atomic_int turn;                    /* the first node of the chunk to commit next */
};

static bool turn_await(Expander *expander, const Loop *loop, int first) {
    for (int spins = 0; atomic_load_explicit(&expander->turn, memory_order_acquire) != first;
         spins++) {
        if (loop->stopped)
            return false;
        if (spins > SPINS)
            sched_yield();
    }
    return true;
}

/* Whether the store has room goes by the most that the chunk could add. What it really adds is
 * known sooner or later, as other threads get on. A loop counts from 0, and nodes from -1. */
static void chunk_take(Loop *loop, int thread, uint64_t after_first, uint64_t after_end) {
    Expander *expander = loop->context;
    Worker *worker = expander->workers[thread];
    const Window *window = worker->window;
    const Chunk *chunk = &worker->chunk;
    int first = (int)after_first - 1, end = (int)after_end - 1;
    lurch_chunk_expand(worker, first, end);
    if (!turn_await(expander, loop, first))
        return;
    expander->met_fault |= chunk->faulty.count || chunk->node_flags & NODE_OPEN;
    if (expander->met_fault && window->last_moves) {
        loop->stopped = true;
        return;
    }
    if (worker->misfit ||
        (window->adds &&
         !lurch_store_has_room(expander->store, chunk->successors.count, worker->pieces))) {
        expander->blocked = worker;
        loop->stopped = true;
        return;
    }
    lurch_chunk_number(worker, expander->store);
    expander->nodes += chunk->expansions.count;
    expander->effort += lurch_effort(&worker->runner);
    expander->successors += chunk->successors.count;
    if (window->commit(window->context, chunk) && first + chunk->expansions.count == end &&
        !(chunk->node_flags & NODE_PARTIAL))
        atomic_store_explicit(&expander->turn, end, memory_order_release);
    else
        loop->stopped = true;
}

static void worker_ready(Expander *expander, int thread, const Window *window) {
    if (!expander->workers[thread])
        expander->workers[thread] = lurch_worker_new(expander->model);
    if (!expander->fitted[thread] || window->first < 0)
        lurch_worker_fit(expander->workers[thread], expander->store);
    expander->fitted[thread] = true;
    lurch_worker_begin(expander->workers[thread], window);
}

/* The nodes in a chunk, by the mean cost of those of late. */
static uint64_t grain_choose(Expander *expander) {
    uint64_t nodes = expander->nodes, words = expander->successors * expander->store->record_words;
    uint64_t grain = MIN(CHUNK_EFFORT * nodes / (expander->effort + nodes + 1),
                         CHUNK_WORDS * nodes / (words + 1));
    if (nodes > 4 * grain) {
        expander->nodes = (nodes + 1) / 2;
        expander->effort /= 2;
        expander->successors /= 2;
    }
    return MAX(grain, 1);
}

static bool store_reshape(Expander *expander, const Worker *blocked, uint64_t bytes) {
    Store *store = expander->store;
    int states = blocked->chunk.successors.count, pieces = blocked->pieces;
    memset(expander->fitted, false, sizeof expander->fitted);
    if (blocked->misfit)
        return lurch_store_widen(store, blocked->differences, bytes, expander->jobs);
    if (MAX(store->states.count, store->pieces.count) > MOST_ROWS - MAX(states, pieces) ||
        lurch_store_bytes(store, states, pieces) > bytes)
        return false;
    lurch_store_reserve(store, states, pieces, expander->jobs);
    return true;
}

bool lurch_expand(Expander *expander, Window window) {
    if (expander->met_fault || !expander->model->footprints.count)
        window.last_moves = NULL;
    uint64_t grain = window.first < 0 ? 1 : grain_choose(expander);
    uint64_t count = MIN((uint64_t)(window.end - window.first), WINDOW_CHUNKS * grain);
    uint64_t threads = MAX(1, MIN(expander->jobs, count / grain / CHUNKS_A_THREAD));
    for (uint64_t thread = 0; thread < threads; thread++)
        worker_ready(expander, (int)thread, &window);
    expander->turn = window.first;
    expander->blocked = NULL;
    lurch_loop_run(
        &(Loop){chunk_take, expander, window.first + 1, window.first + 1 + count, .grain = grain},
        threads);
    return !expander->blocked || store_reshape(expander, expander->blocked, window.bytes);
}

Expander *lurch_expander_new(Store *store, const LurchModel *model, uint64_t jobs) {
    Expander *expander = NEW(Expander, 1);
    *expander = (Expander){store, model, .jobs = MIN(jobs, MOST_THREADS)};
    return expander;
}

void lurch_expander_release(Expander *expander) {
    for (int thread = 0; thread < MOST_THREADS && expander->workers[thread]; thread++)
        lurch_worker_release(expander->workers[thread]);
    lurch_release(expander);
}
