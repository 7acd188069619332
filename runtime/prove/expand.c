#include "prove/expand.h"

#include <sched.h>

enum {
    CHUNK_WORDS = 1 << 12, /* that a chunk's records should not pass */
    WINDOW_CHUNKS = 1024,  /* between two of these, faster code can take over */
    CHUNKS_A_THREAD = 8,   /* the fewest that are worth starting one */
    MOST_THREADS = 16,     /* more would only wait to commit */
    HANDS = 2,             /* the chunks that a thread can hold */
    SPINS = 1 << 10
};

struct Expander {
    Store *store;
    const LurchModel *model;
    uint64_t jobs;
    Worker *workers[MOST_THREADS * HANDS];
    bool fitted[MOST_THREADS * HANDS];  /* to the present shape of the store */
    uint64_t nodes, effort, successors; /* of late, to size chunks by */
    bool met_fault;                     /* so no move sleeps */
    const Worker *blocked;              /* its chunk needs another shape */
};

/* One window, as its threads share it. What they write has cache lines of its own. */
typedef struct {
    Expander *expander;
    int end, grain;
    int hands;
    _Alignas(CACHE_LINE) atomic_int next; /* the first node that no thread has taken */
    _Alignas(CACHE_LINE) atomic_int turn; /* the first node of the chunk to commit next */
} Shift;

/* Returns whether the window goes on. Whether the store has room goes by the most that the chunk
 * could add. What it really adds is known sooner or later, as other threads get on. */
static bool chunk_commit(Shift *shift, Worker *worker) {
    Expander *expander = shift->expander;
    const Window *window = worker->window;
    const Chunk *chunk = &worker->chunk;
    int end = MIN(chunk->first + shift->grain, shift->end);
    expander->met_fault |= chunk->faulty.count || chunk->node_flags & NODE_OPEN;
    if (expander->met_fault && window->last_moves)
        return false;
    if (worker->misfit ||
        (window->adds &&
         !lurch_store_has_room(expander->store, chunk->successors.count, worker->pieces))) {
        expander->blocked = worker;
        return false;
    }
    lurch_chunk_number(worker, expander->store);
    expander->nodes += chunk->expansions.count;
    expander->effort += lurch_effort(&worker->runner);
    expander->successors += chunk->successors.count;
    if (!window->commit(window->context, chunk) || chunk->first + chunk->expansions.count < end ||
        chunk->node_flags & NODE_PARTIAL)
        return false;
    atomic_store_explicit(&shift->turn, end, memory_order_release);
    return true;
}

static bool chunk_take(Shift *shift, Worker *worker) {
    int first =
        shift->next < shift->end ? atomic_fetch_add(&shift->next, shift->grain) : shift->end;
    if (first < shift->end)
        lurch_chunk_expand(worker, first, MIN(first + shift->grain, shift->end));
    return first < shift->end;
}

/* A thread whose chunk must wait for its turn goes on with another, in its other hand. */
static void shift_work(Loop *loop, int thread, uint64_t lap, uint64_t end) {
    (void)lap, (void)end;
    Shift *shift = loop->context;
    Worker **hands = &shift->expander->workers[(size_t)thread * shift->hands];
    for (int oldest = 0, held = 0, spins = 0; !loop->stopped;) {
        if (held && atomic_load_explicit(&shift->turn, memory_order_acquire) ==
                        hands[oldest]->chunk.first) {
            if (!chunk_commit(shift, hands[oldest]))
                loop->stopped = true;
            oldest = --held ? (oldest + 1) % shift->hands : 0;
        } else if (held < shift->hands &&
                   chunk_take(shift, hands[(oldest + held) % shift->hands])) {
            held++;
            spins = 0;
        } else if (!held) {
            return;
        } else if (++spins > SPINS) {
            sched_yield();
        }
    }
}

static void worker_ready(Expander *expander, int number, const Window *window) {
    if (!expander->workers[number])
        expander->workers[number] = lurch_worker_new(expander->model);
    if (!expander->fitted[number] || window->first < 0)
        lurch_worker_fit(expander->workers[number], expander->store);
    expander->fitted[number] = true;
    lurch_worker_begin(expander->workers[number], window);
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
    Shift shift = {.expander = expander,
                   .end = window.first + (int)count,
                   .grain = (int)grain,
                   .hands = threads > 1 ? HANDS : 1,
                   .next = window.first,
                   .turn = window.first};
    for (int number = 0; number < (int)threads * shift.hands; number++)
        worker_ready(expander, number, &window);
    expander->blocked = NULL;
    lurch_loop_run(&(Loop){shift_work, &shift, .end = threads, .grain = 1}, threads);
    return !expander->blocked || store_reshape(expander, expander->blocked, window.bytes);
}

Expander *lurch_expander_new(Store *store, const LurchModel *model, uint64_t jobs) {
    Expander *expander = NEW(Expander, 1);
    *expander = (Expander){store, model, .jobs = MIN(jobs, MOST_THREADS)};
    return expander;
}

void lurch_expander_release(Expander *expander) {
    for (int number = 0; number < MOST_THREADS * HANDS && expander->workers[number]; number++)
        lurch_worker_release(expander->workers[number]);
    lurch_release(expander);
}
