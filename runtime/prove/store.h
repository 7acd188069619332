/* The states that a proof has seen, numbered in the order added. It is exact.
 *
 * A state's identity is packed into a key. Its unobserved data is packed too, and is carried along
 * from the first state that had the key. Together they are its *record*.
 *
 * A long key is also folded into a tree, as in LTSmin (Laarman, van de Pol and Weber). Each of its
 * words is replaced by that word's number in a table of *pieces*. Two numbers make a new word, and
 * so on, until only the two words of the *root* are left. States share most of their pieces, and a
 * step changes few. */
#ifndef RUNTIME_STORE_H
#define RUNTIME_STORE_H

#include "prove/packing.h"
#include "prove/table.h"

enum { ROOT_WORDS = 2 };

typedef struct {
    const LurchModel *model;
    Word *base;
    Packing identity, unobserved;
    int key_words, record_words;
    int tree_words; /* the key's, and then those that are folded from them; 0 for a short key */
    Table states;   /* a row is a record, with the root in place of a long key */
    Table pieces;
    uint64_t *tree; /* the last that was added */
} Store;

/* One thread's view of a store, and a state from it. A change of the store's shape, by
 * lurch_store_reserve or lurch_store_widen, makes it stale. */
typedef struct {
    Store store; /* a copy, so that threads share nothing that changes */
    LurchState *state;
    const uint64_t *key; /* of that state */
    uint64_t *tree, *other_tree;
} Cursor;

/* `base` is any state of the model. */
void lurch_store_init(Store *store, const LurchModel *model, const LurchState *base);
void lurch_store_release(Store *store);
/* What it would take with so many more states and pieces. */
uint64_t lurch_store_bytes(const Store *store, int states, int pieces);
bool lurch_store_has_room(const Store *store, int states, int pieces);
void lurch_store_reserve(Store *store, int states, int pieces, uint64_t jobs);
/* Lets states fit that differ from the base in these bits. False if that takes over `bytes`. */
bool lurch_store_widen(Store *store, const uint64_t *differences, uint64_t bytes, uint64_t jobs);
/* The row for a record with a long key, until the next call. There must be room for its pieces. */
const uint64_t *lurch_store_fold(Store *store, const uint64_t *record);

/* The cursor is all zeros, or a stale one. */
void lurch_cursor_open(Cursor *cursor, const Store *store);
void lurch_cursor_release(Cursor cursor);
/* Makes the stable part of cursor->state that of the numbered state, but for its hash. */
LurchState *lurch_cursor_load(Cursor *cursor, int number);
/* Writes the row for a record with a long key that is much like cursor->key. False if some piece is
 * not in the store. Either way it adds to `changed` the number of pieces that may be new. */
bool lurch_cursor_fold(Cursor *cursor, const uint64_t *record, uint64_t *row, int *changed);
/* The state's number, or ABSENT. */
int lurch_cursor_find(Cursor *cursor, const LurchState *state);

/* Writes a state's record, and may zero one more word. False for a misfit. */
static inline bool lurch_store_pack(const Store *store, const LurchState *state, uint64_t *record) {
    record[0] = 0;
    if (store->tree_words)
        memset(record, 0, store->key_words * sizeof *record);
    return lurch_pack(&store->identity, (const Word *)state, record) &&
           (store->unobserved.from == store->unobserved.to ||
            lurch_pack(&store->unobserved, (const Word *)state, record + store->key_words));
}

#endif
