#include "prove/expand.h"

#include "prove/sleep.h"

#include <sched.h>

enum {
    CHUNK_EFFORT = 1 << 10, /* what a chunk should take, unless its records would pass: */
    CHUNK_WORDS = 1 << 12,
    OVERRUN = 64,          /* times CHUNK_EFFORT, at which a chunk ends early */
    WINDOW_CHUNKS = 1024,  /* between two of these, faster code can take over */
    CHUNKS_A_THREAD = 8,   /* the fewest that are worth starting one */
    MOST_THREADS = 16,     /* more would only wait to commit */
    LOOK_EFFORT = 1 << 14, /* between looks at the limits, within one node */
    RECENT_OUTCOMES = 32,
    SPINS = 1 << 10
};

enum { UNFOLDED = ABSENT - 1 }; /* in place of a target: some piece of its long key is not stored */

typedef struct {
    Runner runner;
    Cursor cursor;
    Chunk chunk;
    const Window *window;
    int capacity;      /* the successors that these two have room for: */
    uint64_t *records; /* their records, and one word to spare */
    uint64_t *rows;    /* and their rows, if the keys are long */
    int pieces;        /* the most that the chunk can add */
    bool misfit;       /* the chunk has one, and `differences` are those from the base */
    uint64_t *differences;
    uint64_t *visible; /* the bits of a key that EDGE_CHANGES is about */
    LIST(Span) copies; /* the words of a state that a step may change and still fit */
    unsigned node_flags;
    uint64_t shape; /* of the store, for which all that was worked out */
} Worker;

struct Expander {
    Store *store;
    const LurchModel *model;
    uint64_t jobs;
    Worker *workers[MOST_THREADS];
    uint64_t shape;                     /* counts changes of the store's */
    uint64_t nodes, effort, successors; /* of late, to size chunks by */
    bool met_fault;                     /* so no move sleeps */
    const Worker *blocked;              /* its chunk needs such a change */
    atomic_int turn;                    /* the first node of the chunk to commit next */
};

/* ---- One chunk. */

static uint64_t *record_of(const Worker *worker, int successor) {
    return worker->records + (size_t)successor * worker->cursor.store.record_words;
}

static uint64_t *row_of(const Worker *worker, int successor) {
    const Store *store = &worker->cursor.store;
    return (store->tree_words ? worker->rows : worker->records) +
           (size_t)successor * store->states.stride;
}

static void successors_grow(Worker *worker) {
    Chunk *chunk = &worker->chunk;
    size_t count = worker->capacity = MAX(2 * chunk->successors.count, 64);
    chunk->successors.items = lurch_resize(chunk->successors.items, count * sizeof(Successor));
    worker->records = lurch_resize(
        worker->records, (count * worker->cursor.store.record_words + 1) * sizeof(uint64_t));
    worker->rows =
        lurch_resize(worker->rows, count * worker->cursor.store.states.stride * sizeof(uint64_t));
}

static void misfit_note(Worker *worker) {
    const Store *store = &worker->cursor.store;
    for (size_t word = 0; word < LURCH_STABLE_SIZE(store->model) / sizeof(Word); word++)
        worker->differences[word] |= ((Word *)worker->runner.state)[word] ^ store->base[word];
    memcpy(worker->runner.state, store->base, store->model->layout.size);
    worker->misfit = true;
}

static void faults_note(Worker *worker, int node, int move) {
    const Runner *runner = &worker->runner;
    EACH (fault, runner->faults) {
        Cause cause = lurch_cause_of_fault(runner->model, *fault, runner->state);
        cause.guessed = runner->guessed;
        if (cause.rule == LURCH_CUT)
            continue;
        PUSH(worker->chunk.faulty, (FaultyStep){node, move, *fault, cause});
        worker->chunk.faulted |= !runner->ok && lurch_rule_ends_path(cause.rule);
    }
    if (runner->ok)
        return;
    worker->node_flags |= NODE_OPEN;
    if (worker->cursor.store.identity.constant.count)
        memcpy(runner->state, worker->cursor.store.base, runner->model->layout.size);
}

LURCH_INLINE unsigned edge_flags(const Worker *worker, int move, const uint64_t *key) {
    const Runner *runner = &worker->runner;
    const LurchMove *about = move == START ? &(LurchMove){0} : &runner->model->moves.items[move];
    uint64_t changes = runner->run.acted, differs = 0;
    for (int i = 0; i < worker->cursor.store.key_words; i++) {
        differs |= key[i] ^ worker->cursor.key[i];
        changes |= (key[i] ^ worker->cursor.key[i]) & worker->visible[i];
    }
    unsigned flags = (changes ? EDGE_CHANGES : 0) | (runner->guessed ? EDGE_GUESSED : 0) |
                     (runner->fired ? EDGE_FIRES : 0);
    if (about->may_idle && !runner->fired && !differs)
        flags |= EDGE_IDLE;
    if (about->kind != LURCH_MOVE_TAKE)
        return flags | EDGE_NOT_TAKE;
    return flags | (runner->run.self_sent ? EDGE_SELF_SENT : 0);
}

/* Many outcomes of one move are often alike, as when only the order of outputs differs. */
static bool repeats_outcome(const Worker *worker, int move, unsigned flags) {
    const Chunk *chunk = &worker->chunk;
    const Runner *runner = &worker->runner;
    int count = chunk->successors.count, expansions = chunk->expansions.count;
    int first = expansions ? chunk->expansions.items[expansions - 1].end : 0;
    for (int i = count - 1; i >= MAX(first, count - RECENT_OUTCOMES); i--) {
        const Successor *known = &chunk->successors.items[i];
        if (known->move != move)
            return false;
        if (known->flags == flags &&
            lurch_words_equal(record_of(worker, i), record_of(worker, count),
                              worker->cursor.store.key_words) &&
            lurch_paths_equal(lurch_chunk_moments(chunk, known), runner->moments))
            return true;
    }
    return false;
}

/* Adds the step that the runner has just taken to the chunk. */
LURCH_INLINE void outcome_add(Worker *worker, int node, int move) {
    const Runner *runner = &worker->runner;
    const Store *store = &worker->cursor.store;
    Chunk *chunk = &worker->chunk;
    int place = chunk->successors.count;
    if (runner->faults.count)
        faults_note(worker, node, move);
    if (!runner->ok)
        return;
    if (place == worker->capacity)
        successors_grow(worker);
    uint64_t *key = record_of(worker, place);
    if (!lurch_store_pack(store, runner->state, key)) {
        misfit_note(worker);
        return;
    }
    unsigned flags = edge_flags(worker, move, key);
    if (runner->outcomes > 1 && repeats_outcome(worker, move, flags))
        return;
    uint64_t *row = row_of(worker, place);
    bool folded =
        !store->tree_words || lurch_cursor_fold(&worker->cursor, key, row, &worker->pieces);
    uint64_t probe = lurch_words_hash(row, store->states.width);
    lurch_table_prefetch(&store->states, probe);
    if (runner->moments.count)
        lurch_path_append(&chunk->moments, runner->moments, 0, runner->moments.count);
    chunk->successors.items[chunk->successors.count++] =
        (Successor){folded ? ABSENT : UNFOLDED, move, flags, chunk->moments.count, probe};
    worker->node_flags |= NODE_MOVES | (flags & EDGE_CHANGES ? NODE_LIVELY : 0) |
                          (flags & EDGE_NOT_TAKE ? 0 : NODE_TAKES);
}

/* The same as the first call of lurch_next_outcome, but it copies only what may have changed. */
LURCH_INLINE void first_outcome_take(Worker *worker, int move) {
    Runner *runner = &worker->runner;
    Word *restrict to = (Word *)runner->state;
    const Word *restrict from = (const Word *)worker->cursor.state;
    EACH (span, worker->copies)
        memcpy(to + span->first, from + span->first, (span->end - span->first) * sizeof(Word));
    runner->forks.count = runner->made.count = runner->next_fork = 0;
    runner->guessed = false;
    runner->outcomes = 1;
    lurch_step(runner, move);
}

static bool node_must_end(Worker *worker, uint64_t began) {
    const Window *window = worker->window;
    uint64_t bytes = sizeof(Successor) + worker->cursor.store.record_words * sizeof(uint64_t);
    worker->chunk.overflows = worker->chunk.successors.count * bytes > window->bytes;
    return worker->chunk.overflows || lurch_effort(&worker->runner) - began > window->node_effort ||
           window->must_stop(window->context);
}

/* `look` is the effort at which to look at the limits next. */
LURCH_INLINE void move_expand(Worker *worker, int node, int move, uint64_t began, uint64_t *look) {
    Runner *runner = &worker->runner;
    first_outcome_take(worker, move);
    do {
        outcome_add(worker, node, move);
        if (lurch_effort(runner) + runner->outcomes < *look)
            continue;
        *look = lurch_effort(runner) + runner->outcomes + LOOK_EFFORT;
        if (node_must_end(worker, began)) {
            worker->node_flags |= NODE_PARTIAL | NODE_OPEN;
            return;
        }
    } while (runner->forks.count && lurch_next_outcome(runner, worker->cursor.state, move));
}

/* Takes the enabled moves that are `awake`, or else the others. */
LURCH_INLINE void moves_expand(Worker *worker, int node, bool awake, uint64_t began,
                               uint64_t *look) {
    const LurchModel *model = worker->runner.model;
    const uint64_t *enabled = (uint64_t *)((char *)worker->cursor.state + model->layout.enabled);
    int last_move = worker->window->last_moves ? worker->window->last_moves[node] : START;
    for (int first = 0; first < model->moves.count; first += 64) {
        uint64_t moves = enabled[first / 64];
        uint64_t sleepers = lurch_sleepers(model->footprints.items, last_move, first, moves, node);
        for (moves = awake ? moves ^ sleepers : sleepers;
             moves && !(worker->node_flags & NODE_PARTIAL); moves &= moves - 1)
            move_expand(worker, node, first + __builtin_ctzll(moves), began, look);
    }
}

static void node_expand(Worker *worker, int node) {
    const LurchModel *model = worker->runner.model;
    const int *numbers = worker->window->numbers;
    uint64_t began = lurch_effort(&worker->runner), look = began + LOOK_EFFORT;
    worker->node_flags = 0;
    worker->runner.capped = false;
    if (node < 0) {
        move_expand(worker, node, START, began, &look);
    } else {
        LurchState *state = lurch_cursor_load(&worker->cursor, numbers ? numbers[node] : node);
        model->refresh(state);
        for (int pass = 0; pass < 2 && !(worker->node_flags & NODE_LIVELY); pass++)
            moves_expand(worker, node, pass == 0, began, &look);
        if (!(worker->node_flags & NODE_LIVELY) && model->holds(state, model->may_rest))
            worker->node_flags |= NODE_RESTS;
    }
    if (worker->runner.capped)
        worker->node_flags |= NODE_WIDE | NODE_OPEN;
    worker->chunk.node_flags |= worker->node_flags;
    PUSH(worker->chunk.expansions, (Expansion){worker->chunk.successors.count, worker->node_flags});
}

/* The slots were prefetched as the steps were taken. One pass reads those and prefetches the rows
 * that they lead to, and the next compares the rows. */
static void successors_look_up(Worker *worker) {
    const Table states = worker->cursor.store.states;
    Successor *successors = worker->chunk.successors.items;
    int count = worker->chunk.successors.count;
    for (Successor *successor = successors; successor < successors + count; successor++)
        if (successor->target == ABSENT) {
            successor->target = lurch_table_probe(&states, &successor->probe);
            __builtin_prefetch(lurch_table_row(&states, MAX(successor->target, 0)));
        }
    for (int i = 0; i < count; i++)
        if (successors[i].target >= 0)
            successors[i].target =
                lurch_table_find(&states, row_of(worker, i), &successors[i].probe);
}

static void chunk_expand(Worker *worker, int first, int end) {
    Chunk *chunk = &worker->chunk;
    Runner *runner = &worker->runner;
    chunk->first = first;
    chunk->expansions.count = chunk->successors.count = chunk->moments.count = 0;
    chunk->faulty.count = worker->pieces = 0;
    chunk->faulted = chunk->overflows = worker->misfit = false;
    runner->steps = runner->guesses = runner->run.transitions = runner->run.laps = 0;
    chunk->node_flags = 0;
    for (int node = first; node < end && !(chunk->node_flags & NODE_PARTIAL) &&
                           lurch_effort(runner) < (uint64_t)OVERRUN * CHUNK_EFFORT;
         node++)
        node_expand(worker, node);
    successors_look_up(worker);
}

static void successors_add(Worker *worker, Store *store) {
    Successor *successors = worker->chunk.successors.items;
    Table states = store->states;
    for (int i = 0, count = worker->chunk.successors.count; i < count; i++) {
        Successor *successor = &successors[i];
        if (successor->target >= 0)
            continue;
        const uint64_t *row = row_of(worker, i);
        if (successor->target == UNFOLDED && worker->window->adds) {
            row = lurch_store_fold(store, record_of(worker, i));
            successor->probe = lurch_words_hash(row, ROOT_WORDS);
        }
        successor->target =
            worker->window->adds ? lurch_table_add(&states, row, successor->probe) : ABSENT;
    }
    store->states.count = states.count;
}

/* ---- A window. */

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
    chunk_expand(worker, first, end);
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
    successors_add(worker, expander->store);
    expander->nodes += chunk->expansions.count;
    expander->effort += lurch_effort(&worker->runner);
    expander->successors += chunk->successors.count;
    if (window->commit(window->context, chunk) && first + chunk->expansions.count == end &&
        !(chunk->node_flags & NODE_PARTIAL))
        atomic_store_explicit(&expander->turn, end, memory_order_release);
    else
        loop->stopped = true;
}

static void worker_fit(Worker *worker, const Store *store) {
    const LurchLayout *layout = &store->model->layout;
    LurchState *state = worker->runner.state;
    lurch_cursor_open(&worker->cursor, store);
    lurch_release(worker->visible);
    worker->visible = NEW(uint64_t, store->key_words + 1);
    memcpy(state, store->base, layout->size);
    for (uint32_t at = layout->visible; at < layout->unobserved; at++)
        ((uint8_t *)state)[at] ^= UINT8_MAX;
    lurch_pack(&store->identity, (Word *)state, worker->visible);
    memcpy(state, store->base, layout->size);
    worker->copies.count = worker->capacity = 0;
    int first = 0;
    EACH (span, store->identity.constant) {
        PUSH(worker->copies, (Span){first, span->first});
        first = span->end;
    }
    PUSH(worker->copies, (Span){first, (int)(layout->size / sizeof(Word))});
}

/* What a worker covered in a chunk that was not committed must not count. */
static void worker_ready(Expander *expander, int thread, const Window *window) {
    Worker *worker = expander->workers[thread];
    size_t stable_size = LURCH_STABLE_SIZE(expander->model);
    if (!worker) {
        worker = expander->workers[thread] = NEW(Worker, 1);
        lurch_runner_init(&worker->runner, expander->model);
        worker->runner.chooser = lurch_choose_in_turn;
        worker->runner.run.unguarded = true;
        worker->chunk.runner = &worker->runner;
        worker->differences = lurch_resize(NULL, stable_size);
    }
    if (worker->shape != expander->shape || window->first < 0)
        worker_fit(worker, expander->store);
    worker->shape = expander->shape;
    worker->window = window;
    memset(worker->runner.run.entered, 0, LURCH_COVERAGE(expander->model));
    memset(worker->differences, 0, stable_size);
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
    expander->shape++;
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
    *expander = (Expander){store, model, MIN(jobs, MOST_THREADS), .shape = 1};
    return expander;
}

void lurch_expander_release(Expander *expander) {
    for (int thread = 0; thread < MOST_THREADS && expander->workers[thread]; thread++) {
        const Worker *worker = expander->workers[thread];
        lurch_cursor_release(worker->cursor);
        lurch_release(worker->records);
        lurch_release(worker->rows);
        lurch_release(worker->chunk.successors.items);
        lurch_release(worker->chunk.faulty.items);
        lurch_release(worker->chunk.moments.items);
        lurch_release(worker->chunk.expansions.items);
    }
    lurch_release(expander);
}
