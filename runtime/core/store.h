/* An exact set of stable states, numbered in the order added. Of those that differ only in
 * unobserved data it keeps the first. */
#ifndef RUNTIME_STORE_H
#define RUNTIME_STORE_H

#include "core/runner.h"

typedef struct {
    const LurchModel *model;
    char *states;
    int count, capacity;
    uint64_t *slots; /* the top half of a hash, and a state's number plus 1 */
    int slot_bits;
    uint32_t unhashed; /* if not 0, where a part of the identity begins that the hash leaves out */
} Store;

/* Returns the state's number. Start from a Store that has only its model. */
int lurch_store_add(Store *store, const LurchState *state);
void lurch_store_load(const Store *store, int number, LurchState *state);
void lurch_store_release(Store *store);

static inline size_t lurch_store_width(const LurchModel *model) {
    return ((size_t)model->layout.step + 7) / 8 * 8;
}

/* Only the bytes before layout.step are there. */
static inline const LurchState *lurch_store_peek(const Store *store, int number) {
    return (const LurchState *)(store->states + number * lurch_store_width(store->model));
}

#endif
