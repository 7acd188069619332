/* Most keys are one or two words long, and most steps have one outcome and no fault. The functions
 * that take `words` are compiled once for each of those lengths, and once with 0 for any key. */
#include "prove/chunk.h"

enum {
    OVERRUN = 64,          /* times CHUNK_EFFORT, at which a chunk ends early */
    LOOK_EFFORT = 1 << 14, /* between looks at the limits, within one node */
    RECENT_OUTCOMES = 32
};

enum { UNFOLDED = ABSENT - 1 }; /* in place of a target: some piece of its long key is not stored */

/* ---- Workers. */

static void successors_grow(Worker *worker) {
    Chunk *chunk = &worker->chunk;
    size_t count = worker->capacity = MAX(2 * chunk->successors.count, 64);
    chunk->successors.items = lurch_resize(chunk->successors.items, count * sizeof(Successor));
    chunk->newcomers.items = lurch_resize(chunk->newcomers.items, count * sizeof(int));
    worker->records = lurch_resize(
        worker->records, (count * worker->cursor.store.record_words + 1) * sizeof(uint64_t));
    worker->rows =
        lurch_resize(worker->rows, count * worker->cursor.store.states.stride * sizeof(uint64_t));
}

Worker *lurch_worker_new(const LurchModel *model) {
    Worker *worker = NEW(Worker, 1);
    lurch_runner_init(&worker->runner, model);
    worker->runner.chooser = lurch_choose_in_turn;
    worker->runner.run.unguarded = true;
    worker->chunk.runner = &worker->runner;
    worker->differences = lurch_resize(NULL, LURCH_STABLE_SIZE(model));
    return worker;
}

void lurch_worker_release(Worker *worker) {
    lurch_cursor_release(worker->cursor);
    lurch_release(worker->records);
    lurch_release(worker->rows);
    lurch_release(worker->chunk.successors.items);
    lurch_release(worker->chunk.newcomers.items);
    lurch_release(worker->chunk.faulty.items);
    lurch_release(worker->chunk.moments.items);
    lurch_release(worker->chunk.expansions.items);
    lurch_release(worker);
}

void lurch_worker_fit(Worker *worker, const Store *store) {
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
    worker->copies.count = 0;
    successors_grow(worker);
    int first = 0;
    EACH (span, store->identity.constant) {
        PUSH(worker->copies, (Span){first, span->first});
        first = span->end;
    }
    PUSH(worker->copies, (Span){first, (int)(layout->size / sizeof(Word))});
}

void lurch_worker_begin(Worker *worker, const Window *window) {
    worker->window = window;
    memset(worker->runner.run.entered, 0, LURCH_COVERAGE(worker->runner.model));
    memset(worker->differences, 0, LURCH_STABLE_SIZE(worker->runner.model));
}

/* ---- Steps. */

static uint64_t *record_of(const Worker *worker, int successor) {
    return worker->records + (size_t)successor * worker->cursor.store.record_words;
}

static uint64_t *row_of(const Worker *worker, int successor) {
    const Store *store = &worker->cursor.store;
    return (store->tree_words ? worker->rows : worker->records) +
           (size_t)successor * store->states.stride;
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

LURCH_INLINE unsigned edge_flags(const Worker *worker, int move, const uint64_t *key, int words) {
    const Runner *runner = &worker->runner;
    const LurchMove *about = move == START ? &(LurchMove){0} : &runner->model->moves.items[move];
    uint64_t changes = runner->run.acted, differs = 0;
    for (int i = 0; i < words; i++) {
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

LURCH_INLINE void successor_add(Worker *worker, int target, int node, int move, unsigned flags,
                                uint64_t hash) {
    Chunk *chunk = &worker->chunk;
    lurch_table_prefetch(&worker->cursor.store.states, hash);
    chunk->successors.items[chunk->successors.count++] =
        (Successor){target, node, move, flags, chunk->moments.count, hash};
    chunk->edge_flags |= flags;
    worker->node_flags |= NODE_MOVES | (flags & EDGE_CHANGES ? NODE_LIVELY : 0) |
                          (flags & EDGE_NOT_TAKE ? 0 : NODE_TAKES);
}

/* Adds the step that the runner has just taken to the chunk. */
static void outcome_add(Worker *worker, int node, int move) {
    const Runner *runner = &worker->runner;
    const Store *store = &worker->cursor.store;
    int place = worker->chunk.successors.count;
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
    unsigned flags = edge_flags(worker, move, key, store->key_words);
    if (runner->outcomes > 1 && repeats_outcome(worker, move, flags))
        return;
    uint64_t *row = row_of(worker, place);
    bool folded =
        !store->tree_words || lurch_cursor_fold(&worker->cursor, key, row, &worker->pieces);
    if (runner->moments.count)
        lurch_path_append(&worker->chunk.moments, runner->moments, 0, runner->moments.count);
    successor_add(worker, folded ? ABSENT : UNFOLDED, node, move, flags,
                  lurch_words_hash(row, store->states.width));
}

static bool node_must_end(Worker *worker) {
    const Window *window = worker->window;
    uint64_t bytes = sizeof(Successor) + worker->cursor.store.record_words * sizeof(uint64_t);
    worker->chunk.overflows = worker->chunk.successors.count * bytes > window->bytes;
    return worker->chunk.overflows ||
           lurch_effort(&worker->runner) - worker->began > window->node_effort ||
           window->must_stop(window->context);
}

/* Adds the first outcome of the move, which the runner has just taken, and then the others. */
static void outcomes_add(Worker *worker, int node, int move) {
    Runner *runner = &worker->runner;
    runner->outcomes = 1;
    do {
        outcome_add(worker, node, move);
        if (lurch_effort(runner) + runner->outcomes < worker->next_look)
            continue;
        worker->next_look = lurch_effort(runner) + runner->outcomes + LOOK_EFFORT;
        if (node_must_end(worker)) {
            worker->node_flags |= NODE_PARTIAL | NODE_OPEN;
            break;
        }
    } while (runner->forks.count && lurch_next_outcome(runner, worker->cursor.state, move));
    runner->forks.count = runner->next_fork = 0;
    runner->guessed = false;
}

/* It copies only the words that a step may have changed. */
LURCH_INLINE void move_expand(Worker *worker, int node, int move, int words) {
    Runner *runner = &worker->runner;
    Word *to = (Word *)runner->state;
    const Word *from = (Word *)worker->cursor.state;
    EACH (span, worker->copies)
        for (int word = span->first, end = span->end; word < end; word++)
            to[word] = from[word];
    runner->made.count = 0;
    bool ok = lurch_step(runner, move);
    int place = worker->chunk.successors.count;
    if (words && ok && !(runner->faults.count | runner->moments.count | runner->forks.count) &&
        place < worker->capacity && lurch_effort(runner) + 1 < worker->next_look) {
        uint64_t *key = worker->records + (size_t)place * words;
        if (lurch_pack_short(&worker->cursor.store.identity, (Word *)runner->state, key, words)) {
            successor_add(worker, ABSENT, node, move, edge_flags(worker, move, key, words),
                          lurch_words_hash(key, words));
            return;
        }
    }
    outcomes_add(worker, node, move);
}

/* ---- Nodes. */

/* Takes the enabled moves that are `awake`, or else the others. */
LURCH_INLINE void moves_expand(Worker *worker, int node, bool awake, int words) {
    const LurchModel *model = worker->runner.model;
    const uint64_t *enabled = (uint64_t *)((char *)worker->cursor.state + model->layout.enabled);
    int last_move = worker->window->last_moves ? worker->window->last_moves[node] : START;
    for (int first = 0; first < model->moves.count; first += 64) {
        uint64_t moves = enabled[first / 64];
        uint64_t sleepers =
            lurch_sleepers(model->footprints.items, worker->memos, last_move, first, moves, node);
        for (moves = awake ? moves ^ sleepers : sleepers;
             moves && !(worker->node_flags & NODE_PARTIAL); moves &= moves - 1)
            move_expand(worker, node, first + __builtin_ctzll(moves), words);
    }
}

LURCH_INLINE void node_expand(Worker *worker, int node, int words) {
    const LurchModel *model = worker->runner.model;
    const int *numbers = worker->window->numbers;
    worker->began = lurch_effort(&worker->runner);
    worker->next_look = worker->began + LOOK_EFFORT;
    worker->node_flags = 0;
    worker->runner.capped = false;
    if (node < 0) {
        move_expand(worker, node, START, 0);
    } else {
        LurchState *state = lurch_cursor_load(&worker->cursor, numbers ? numbers[node] : node);
        model->restore(state, false);
        moves_expand(worker, node, true, words);
        if (!(worker->node_flags & NODE_LIVELY))
            moves_expand(worker, node, false, 0);
        if (!(worker->node_flags & NODE_LIVELY) && model->holds(state, model->may_rest))
            worker->node_flags |= NODE_RESTS;
    }
    if (worker->runner.capped)
        worker->node_flags |= NODE_WIDE | NODE_OPEN;
    worker->chunk.node_flags |= worker->node_flags;
    PUSH(worker->chunk.expansions, (Expansion){worker->chunk.successors.count, worker->node_flags});
}

/* ---- Chunks. */

static int short_words(const Store *store) {
    return store->record_words == store->key_words && store->key_words <= 2 ? store->key_words : 0;
}

LURCH_INLINE Table states_of(const Store *store, int words) {
    Table states = store->states;
    if (words)
        states.width = states.stride = words;
    return states;
}

/* The slots were prefetched as the steps were taken. One pass reads those and prefetches the rows
 * that they lead to, and the next compares the rows. A successor with no row is compared with
 * itself, so that no branch goes by whether it is new. */
LURCH_INLINE void successors_look_up(Worker *worker, int words) {
    const Table states = states_of(&worker->cursor.store, words);
    const uint64_t *rows = row_of(worker, 0);
    Successor *successors = worker->chunk.successors.items;
    int *newcomers = worker->chunk.newcomers.items;
    int count = worker->chunk.successors.count, missing = 0;
    for (int i = 0; i < count; i++)
        if (words || successors[i].target == ABSENT) {
            successors[i].target = lurch_table_probe_first(&states, &successors[i].probe);
            __builtin_prefetch(lurch_table_row(&states, MAX(successors[i].target, 0)));
        }
    for (int i = 0; i < count; i++) {
        const uint64_t *row = rows + (size_t)i * states.stride;
        int target = successors[i].target;
        const uint64_t *either[] = {row, lurch_table_row(&states, MAX(target, 0))};
        if (!lurch_words_equal(row, either[target >= 0], states.width))
            successors[i].target = target = lurch_table_find(&states, row, &successors[i].probe);
        newcomers[missing] = i;
        missing += target < 0;
    }
    worker->chunk.newcomers.count = missing;
}

LURCH_INLINE void nodes_expand(Worker *worker, int first, int end, int words) {
    for (int node = first; node < end && !(worker->chunk.node_flags & NODE_PARTIAL) &&
                           lurch_effort(&worker->runner) < (uint64_t)OVERRUN * CHUNK_EFFORT;
         node++)
        node_expand(worker, node, words);
    successors_look_up(worker, words);
}

void lurch_chunk_expand(Worker *worker, int first, int end) {
    Chunk *chunk = &worker->chunk;
    Runner *runner = &worker->runner;
    chunk->first = first;
    chunk->expansions.count = chunk->successors.count = chunk->moments.count = 0;
    chunk->faulty.count = worker->pieces = 0;
    chunk->faulted = chunk->overflows = worker->misfit = false;
    runner->steps = runner->guesses = runner->run.transitions = runner->run.laps = 0;
    chunk->node_flags = chunk->edge_flags = 0;
    switch (short_words(&worker->cursor.store)) {
    case 1: nodes_expand(worker, first, end, 1); break;
    case 2: nodes_expand(worker, first, end, 2); break;
    default: nodes_expand(worker, first, end, 0);
    }
}

LURCH_INLINE void successors_add(Worker *worker, Store *store, int words) {
    Successor *successors = worker->chunk.successors.items;
    const uint64_t *rows = row_of(worker, 0);
    Table states = states_of(store, words);
    Numbers *newcomers = &worker->chunk.newcomers;
    int known = states.count;
    EACH (place, *newcomers)
        lurch_table_claim(&states, successors[*place].probe);
    for (int i = 0, count = newcomers->count; i < count; i++) {
        int place = newcomers->items[states.count - known] = newcomers->items[i];
        Successor *successor = &successors[place];
        const uint64_t *row = rows + (size_t)place * states.stride;
        if (!words && successor->target == UNFOLDED) {
            row = lurch_store_fold(store, record_of(worker, place));
            successor->probe = lurch_words_hash(row, ROOT_WORDS);
        }
        successor->target = lurch_table_add(&states, row, successor->probe);
    }
    newcomers->count = states.count - known;
    store->states.count = states.count;
}

void lurch_chunk_number(Worker *worker, Store *store) {
    if (!worker->window->adds) {
        EACH (successor, worker->chunk.successors)
            successor->target = MAX(successor->target, ABSENT);
        return;
    }
    switch (short_words(store)) {
    case 1: successors_add(worker, store, 1); break;
    case 2: successors_add(worker, store, 2); break;
    default: successors_add(worker, store, 0);
    }
}
