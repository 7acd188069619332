#include "core/store.h"

static void store_rehash(Store *store) {
    uint64_t *old = store->slots;
    size_t old_size = old ? (size_t)1 << store->slot_bits : 0;
    store->slot_bits = old ? store->slot_bits + 1 : 6;
    size_t mask = ((size_t)1 << store->slot_bits) - 1;
    store->slots = NEW(uint64_t, mask + 1);
    for (size_t i = 0; i < old_size; i++) {
        size_t slot = old[i] >> (64 - store->slot_bits);
        while (old[i] && store->slots[slot])
            slot = (slot + 1) & mask;
        store->slots[slot] |= old[i];
    }
    lurch_release(old);
}

int lurch_store_add(Store *store, const LurchState *state) {
    if (store->count >= (1L << store->slot_bits) / 2)
        store_rehash(store);
    uint64_t hash = lurch_mix(state->hash);
    for (uint32_t at = store->unhashed; at && at < store->model->layout.unobserved; at++)
        hash = lurch_mix(hash + ((const uint8_t *)state)[at]);
    size_t mask = ((size_t)1 << store->slot_bits) - 1, slot = hash >> (64 - store->slot_bits);
    for (; store->slots[slot]; slot = (slot + 1) & mask) {
        int number = (int)(store->slots[slot] & UINT32_MAX) - 1;
        if (store->slots[slot] >> 32 == hash >> 32 &&
            lurch_identical(store->model, state, lurch_store_peek(store, number)))
            return number;
    }
    size_t width = lurch_store_width(store->model);
    if (store->count == store->capacity)
        store->states = lurch_grow(store->states, &store->capacity, width);
    memcpy(store->states + store->count * width, state, width);
    store->slots[slot] = hash >> 32 << 32 | (uint32_t)++store->count;
    return store->count - 1;
}

void lurch_store_load(const Store *store, int number, LurchState *state) {
    const LurchLayout *layout = &store->model->layout;
    memcpy(state, lurch_store_peek(store, number), layout->step);
    memset((char *)state + layout->step, 0, layout->size - layout->step);
    store->model->restore(state);
}

void lurch_store_release(Store *store) {
    lurch_release(store->states);
    lurch_release(store->slots);
    *store = (Store){.model = store->model};
}
