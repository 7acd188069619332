#include "prove/store.h"

enum { LONGEST_PLAIN_KEY = 4 }; /* words */
enum { GRAIN = 1 << 13 };

/* ---- Trees. The number of a tree's word i is half of its word key_words + i / 2. */

static uint32_t number_at(const Store *store, const uint64_t *tree, int word) {
    return (uint32_t)(tree[store->key_words + word / 2] >> 32 * (word % 2));
}

static void number_set(const Store *store, uint64_t *tree, int word, uint32_t number) {
    uint64_t change = number_at(store, tree, word) ^ number;
    tree[store->key_words + word / 2] ^= change << 32 * (word % 2);
}

static uint64_t *root_of(const Store *store, uint64_t *tree) {
    return tree + store->tree_words - ROOT_WORDS;
}

/* Fills in the tree from its key, with the help of a whole one that is much like it. A piece that
 * is missing is added if `pieces` is given, and otherwise the result is false. It adds to `changed`
 * how many pieces differ between the two. */
static bool tree_fold(const Store *store, Table *pieces, uint64_t *tree, const uint64_t *known,
                      int *changed) {
    bool whole = true;
    for (int word = 0; word < store->tree_words - ROOT_WORDS; word++) {
        uint32_t number = number_at(store, known, word);
        if (tree[word] != known[word]) {
            uint64_t probe = lurch_words_hash(&tree[word], 1);
            number = pieces ? lurch_table_add(pieces, &tree[word], probe)
                            : lurch_table_find(&store->pieces, &tree[word], &probe);
            whole &= (int)number != ABSENT;
            ++*changed;
        }
        number_set(store, tree, word, number);
    }
    return whole;
}

const uint64_t *lurch_store_fold(Store *store, const uint64_t *record) {
    uint64_t *tree = store->tree + store->tree_words;
    memcpy(tree, record, store->key_words * sizeof *tree);
    tree_fold(store, &store->pieces, tree, store->tree, &(int){0});
    memcpy(store->tree, tree, store->tree_words * sizeof *tree);
    memcpy(tree + store->tree_words, record + store->key_words,
           (store->record_words - store->key_words) * sizeof *tree);
    return root_of(store, tree);
}

/* ---- The store's shape. */

/* A long key has words to spare, which cost nothing, so that it is seldom outgrown. */
static void sizes_choose(Store *store) {
    int words = MAX(lurch_packing_words(&store->identity), 1);
    int carried = lurch_packing_words(&store->unobserved);
    bool folds = words > LONGEST_PLAIN_KEY;
    int width = folds ? ROOT_WORDS : words;
    store->key_words = folds ? words + words / 4 : words;
    store->record_words = store->key_words + carried;
    store->tree_words = folds ? 2 * store->key_words - ROOT_WORDS : 0;
    store->states = (Table){width, .stride = width + carried};
    store->pieces = (Table){1, .stride = 1};
}

/* The word 0 is piece 0, so a tree of all zeros is whole. */
static void trees_begin(Store *store) {
    uint64_t zero = 0;
    store->tree = NEW(uint64_t, 2 * store->tree_words + store->record_words);
    lurch_table_reserve(&store->pieces, 1, 1);
    lurch_table_add(&store->pieces, &zero, lurch_words_hash(&zero, 1));
}

void lurch_store_init(Store *store, const LurchModel *model, const LurchState *base) {
    const LurchLayout *layout = &model->layout;
    *store = (Store){model, .base = memcpy(NEW_STATE(model), base, layout->size)};
    store->identity = lurch_packing_new(store->base, layout->hidden, layout->unobserved);
    store->unobserved = lurch_packing_new(store->base, layout->unobserved, layout->step);
    sizes_choose(store);
    trees_begin(store);
    lurch_table_reserve(&store->states, 1, 1);
}

static void contents_release(const Store *store) {
    lurch_packing_release(store->identity);
    lurch_packing_release(store->unobserved);
    lurch_table_release(store->states);
    lurch_table_release(store->pieces);
    lurch_release(store->tree);
}

void lurch_store_release(Store *store) {
    contents_release(store);
    lurch_release(store->base);
}

/* An empty store with tidy packings, in which the differences fit too if they are given. */
static Store successor_of(const Store *store, const uint64_t *differences) {
    Store next = {store->model, store->base, lurch_packing_tidied(&store->identity, differences),
                  .unobserved = lurch_packing_tidied(&store->unobserved, differences)};
    sizes_choose(&next);
    return next;
}

typedef struct {
    const Store *from;
    Store *to;
} Repacking;

static void rows_repack(Loop *loop, int thread, uint64_t first, uint64_t end) {
    (void)thread;
    const Repacking *repacking = loop->context;
    Store *store = repacking->to;
    Cursor cursor = {0};
    lurch_cursor_open(&cursor, repacking->from);
    uint64_t *record = NEW(uint64_t, store->record_words + 1);
    for (int number = (int)first; number < (int)end; number++) {
        const Word *state = (Word *)lurch_cursor_load(&cursor, number);
        lurch_fields_pack(&store->identity, state, record);
        lurch_fields_pack(&store->unobserved, state, record + store->key_words);
        if (store->tree_words)
            lurch_table_reserve(&store->pieces, store->pieces.count + store->tree_words, 1);
        const uint64_t *row = store->tree_words ? lurch_store_fold(store, record) : record;
        for (int i = 0; i < store->states.stride; i++)
            lurch_table_row(&store->states, number)[i] = row[i];
    }
    lurch_release(record);
    lurch_cursor_release(cursor);
}

/* Moves every state to the successor, which then takes the store's place. It has no slots yet. Only
 * one thread can add pieces. */
static void repack(Store *store, Store next, uint64_t jobs) {
    Store old = *store;
    lurch_table_drop_slots(&old.states);
    *store = next;
    trees_begin(store);
    Table *states = &store->states;
    states->count = old.states.count;
    states->rows = NEW(uint64_t, (size_t)states->count * states->stride);
    lurch_loop_run(
        &(Loop){rows_repack, &(Repacking){&old, store}, .end = states->count, .grain = GRAIN},
        store->tree_words ? 1 : jobs);
    contents_release(&old);
}

uint64_t lurch_store_bytes(const Store *store, int states, int pieces) {
    return lurch_table_bytes(&store->states, (int64_t)store->states.count + states) +
           lurch_table_bytes(&store->pieces, (int64_t)store->pieces.count + pieces);
}

bool lurch_store_has_room(const Store *store, int states, int pieces) {
    return states <= store->states.capacity - store->states.count &&
           pieces <= store->pieces.capacity - store->pieces.count;
}

/* Each widening adds fields, which slow the packing. They are tidied when the slots have to be
 * filled again anyway, and while the old ones' memory is free. */
void lurch_store_reserve(Store *store, int states, int pieces, uint64_t jobs) {
    int rows = store->states.count + states;
    if (rows > store->states.capacity && !store->tree_words &&
        store->identity.fields.count > store->identity.tidy_fields)
        repack(store, successor_of(store, NULL), jobs);
    lurch_table_reserve(&store->states, rows, jobs);
    lurch_table_reserve(&store->pieces, store->pieces.count + pieces, jobs);
}

bool lurch_store_widen(Store *store, const uint64_t *differences, uint64_t bytes, uint64_t jobs) {
    int count = store->states.count;
    Store next = successor_of(store, differences);
    bool fits = lurch_packing_words(&next.identity) <= store->key_words &&
                lurch_packing_words(&next.unobserved) <= store->record_words - store->key_words;
    bool affordable = lurch_store_bytes(store, 0, 0) + lurch_store_bytes(&next, count, 0) <= bytes;
    if (!fits && affordable) {
        repack(store, next, jobs);
        lurch_table_reserve(&store->states, count, jobs);
        return true;
    }
    contents_release(&next);
    if (fits) {
        lurch_packing_widen(&store->identity, differences);
        lurch_packing_widen(&store->unobserved, differences);
    }
    return fits;
}

/* ---- Cursors. */

void lurch_cursor_release(Cursor cursor) {
    lurch_release(cursor.state);
    lurch_release(cursor.tree);
}

/* The other tree has room for a record too. */
void lurch_cursor_open(Cursor *cursor, const Store *store) {
    lurch_cursor_release(*cursor);
    uint64_t *trees = NEW(uint64_t, 2 * store->tree_words + store->record_words + 1);
    *cursor = (Cursor){*store, NEW_STATE(store->model), trees, trees, trees + store->tree_words};
    memcpy(cursor->state, store->base, store->model->layout.size);
}

LurchState *lurch_cursor_load(Cursor *cursor, int number) {
    const Store *store = &cursor->store;
    const uint64_t *row = lurch_table_row(&store->states, number);
    if (store->tree_words)
        memcpy(root_of(store, cursor->tree), row, ROOT_WORDS * sizeof *row);
    for (int word = store->tree_words - ROOT_WORDS - 1; word >= 0; word--)
        cursor->tree[word] = store->pieces.rows[number_at(store, cursor->tree, word)];
    cursor->key = store->tree_words ? cursor->tree : row;
    lurch_unpack(&store->identity, cursor->key, (Word *)cursor->state);
    lurch_unpack(&store->unobserved, row + store->states.width, (Word *)cursor->state);
    return cursor->state;
}

/* The root of the key in the other tree, or NULL if some piece is not in the store. */
static const uint64_t *root_find(Cursor *cursor, int *changed) {
    const Store *store = &cursor->store;
    bool whole = tree_fold(store, NULL, cursor->other_tree, cursor->tree, changed);
    return whole ? root_of(store, cursor->other_tree) : NULL;
}

bool lurch_cursor_fold(Cursor *cursor, const uint64_t *record, uint64_t *row, int *changed) {
    const Store *store = &cursor->store;
    memcpy(cursor->other_tree, record, store->key_words * sizeof *record);
    const uint64_t *root = root_find(cursor, changed);
    for (int i = 0; i < store->states.stride; i++)
        row[i] = i >= ROOT_WORDS ? record[store->key_words + i - ROOT_WORDS] : root ? root[i] : 0;
    return root;
}

int lurch_cursor_find(Cursor *cursor, const LurchState *state) {
    const Store *store = &cursor->store;
    const uint64_t *key = memset(cursor->other_tree, 0, store->key_words * sizeof *key);
    if (!lurch_pack(&store->identity, (const Word *)state, cursor->other_tree) ||
        (store->tree_words && !(key = root_find(cursor, &(int){0}))))
        return ABSENT;
    return lurch_table_find(&store->states, key,
                            &(uint64_t){lurch_words_hash(key, store->states.width)});
}
