/* An exact set of keys, numbered in the order added.
 *
 * The keys lie in rows, by number. A hash table of 4-byte slots leads to them: a slot holds a
 * number plus 1, and fills its other bits from the hash, so that few wrong rows are ever read. One
 * thread may add keys while others look them up, each through its own copy of the Table. */
#ifndef RUNTIME_TABLE_H
#define RUNTIME_TABLE_H

#include "support/threads.h"

enum { ABSENT = -1, MOST_ROWS = 1 << 30 };
enum { BUCKET_SLOTS = 4 }; /* a hash is a multiple of this */

typedef struct {
    int width;  /* the words of a key */
    int stride; /* and of a row, whose other words are only carried along */
    int count, capacity;
    uint32_t mask; /* 1 less than the number of slots */
    uint64_t *rows;
    _Atomic uint32_t *slots;
} Table;

/* The bytes that it would take with so many rows. */
uint64_t lurch_table_bytes(const Table *table, int64_t rows);
/* Makes room for so many rows in all. Copies of the Table are then stale. */
void lurch_table_reserve(Table *table, int rows, uint64_t jobs);
/* After this, only the rows can be read. */
void lurch_table_drop_slots(Table *table);
void lurch_table_release(Table table);

static inline uint64_t *lurch_table_row(const Table *table, int number) {
    return table->rows + (size_t)number * table->stride;
}

/* NOLINTBEGIN(clang-analyzer-core.*): it forgets a table's width at each call that it cannot see */
static inline uint64_t lurch_words_hash(const uint64_t *words, int count) {
    uint64_t hash = 0;
    for (int i = 0; i < count; i++)
        hash = lurch_mix(hash + words[i]);
    return hash & -(uint64_t)BUCKET_SLOTS;
}

static inline bool lurch_words_equal(const uint64_t *a, const uint64_t *b, int count) {
    uint64_t difference = 0;
    for (int i = 0; i < count; i++)
        difference |= a[i] ^ b[i];
    return !difference;
}

static inline void lurch_table_prefetch(const Table *table, uint64_t hash) {
    __builtin_prefetch((const void *)&table->slots[hash & table->mask]);
}

/* The same for a slot that is to be written, which must first be taken from other cores' caches. */
static inline void lurch_table_claim(const Table *table, uint64_t probe) {
#if defined(__x86_64__)
    __asm__("prefetchw (%0)" : : "r"(&table->slots[probe & table->mask]));
#else
    __builtin_prefetch((const void *)&table->slots[probe & table->mask], 1);
#endif
}

/* Whether the slot is in use, for a key with another tag. It is one comparison, so that no branch
 * goes by whether a key is new. The price is that a tag of 0 never counts as wrong. */
static inline bool lurch_slot_is_wrong(uint32_t slot, uint32_t tag, uint32_t mask) {
    return MIN(slot, slot ^ tag) > mask;
}

/* A probe starts as the key's hash. This moves it on to a slot that may lead to the key, and
 * returns that row's number, or else to a free slot, and returns ABSENT. */
static inline int lurch_table_probe(const Table *table, uint64_t *probe) {
    uint32_t mask = table->mask, tag = (uint32_t)(*probe >> 32) & ~mask, at = *probe & mask, slot;
    while (lurch_slot_is_wrong(slot = atomic_load_explicit(&table->slots[at], memory_order_acquire),
                               tag, mask))
        at = (at + 1) & mask;
    *probe = (uint64_t)tag << 32 | at;
    return (int)(slot & mask) - 1;
}

/* The same for a probe that has not moved yet. It passes the wrong slots of the first bucket with
 * no branch, since the processor could not predict how many there are. */
static inline int lurch_table_probe_first(const Table *table, uint64_t *probe) {
    const _Atomic uint32_t *bucket = &table->slots[*probe & table->mask];
    uint32_t tag = (uint32_t)(*probe >> 32), stops = 1U << BUCKET_SLOTS;
#pragma GCC unroll 4
    for (int i = 0; i < BUCKET_SLOTS; i++) {
        uint32_t slot = atomic_load_explicit(&bucket[i], memory_order_relaxed);
        stops |= (uint32_t)!lurch_slot_is_wrong(slot, tag, table->mask) << i;
    }
    *probe = (*probe & ~(uint64_t)UINT32_MAX) | ((*probe & table->mask) + __builtin_ctz(stops));
    return lurch_table_probe(table, probe);
}

static inline int lurch_table_find(const Table *table, const uint64_t *key, uint64_t *probe) {
    int number;
    while ((number = lurch_table_probe(table, probe)) != ABSENT &&
           !lurch_words_equal(key, lurch_table_row(table, number), table->width))
        ++*probe;
    return number;
}

/* Returns the number of the row's key, and adds the row if that is new. There must be room. */
static inline int lurch_table_add(Table *table, const uint64_t *row, uint64_t probe) {
    int number = lurch_table_find(table, row, &probe);
    if (number != ABSENT)
        return number;
    uint64_t *own = lurch_table_row(table, table->count);
    for (int i = 0; i < table->stride; i++)
        own[i] = row[i];
    atomic_store_explicit(&table->slots[(uint32_t)probe], (uint32_t)(probe >> 32) | ++table->count,
                          memory_order_release);
    return table->count - 1;
}
/* NOLINTEND(clang-analyzer-core.*) */

#endif
