/* Open addressing with linear probing. Clearing visits no table: it starts a new generation, and a
 * table that finds itself in an old one starts again empty. The text of a key is first replaced by
 * one canonical pointer for that text, so that keys are hashed and compared as plain words. */
#include "data/table.h"

#include "base/map.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

_Static_assert(sizeof(Key) == 6 * sizeof(void *) + 2 * sizeof(int) + sizeof(int64_t),
               "a Key has no padding");

static uint64_t generations[UNTIL_RESTART + 1];
static Arena pass_arena;
static Map canonical_texts;

void tables_clear(Lifetime lifetime) {
    generations[ONE_PASS]++;
    arena_release(&pass_arena);
    if (lifetime == UNTIL_RESTART) {
        generations[UNTIL_RESTART]++;
        canonical_texts = (Map){0};
    }
}

static void *table_alloc(const Table *table, size_t size) {
    return arena_alloc(table->lifetime == ONE_PASS ? &pass_arena : &command_arena, size);
}

static void table_renew(Table *table) {
    if (table->generation != generations[table->lifetime])
        *table = (Table){.lifetime = table->lifetime,
                         .record_size = table->record_size,
                         .generation = generations[table->lifetime]};
}

static const char *text_intern(const char *text) {
    const char *canonical = map_get(&canonical_texts, text);
    if (!canonical)
        map_put(&canonical_texts, text, (void *)text);
    return canonical ? canonical : text;
}

static uint32_t key_hash(const Key *key) {
    uint64_t words[sizeof *key / sizeof(uint64_t)], hash = 0;
    memcpy(words, key, sizeof words);
    for (int i = 0; i < COUNT_OF(words); i++)
        hash = (hash ^ hash >> 32 ^ words[i]) * 0x9e3779b97f4a7c15;
    return (uint32_t)(hash >> 32);
}

/* Where the key's entry is, or else where it belongs. */
static TableEntry **entry_find(const Table *table, const Key *key, uint32_t hash) {
    for (size_t at = hash;; at++) {
        TableEntry **entry = &table->entries[at & (table->capacity - 1)];
        if (!*entry || ((*entry)->hash == hash && memcmp(&(*entry)->key, key, sizeof *key) == 0))
            return entry;
    }
}

static void table_grow(Table *table) {
    Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->entries = table_alloc(table, table->capacity * sizeof(TableEntry *));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i])
            *entry_find(table, &old.entries[i]->key, old.entries[i]->hash) = old.entries[i];
}

TableEntry *table_entry(Table *table, Key key) {
    table_renew(table);
    if (2 * table->count >= table->capacity)
        table_grow(table);
    key.text = key.text ? text_intern(key.text) : NULL;
    uint32_t hash = key_hash(&key);
    TableEntry **entry = entry_find(table, &key, hash);
    if (!*entry) {
        *entry = table_alloc(table, sizeof **entry + table->record_size);
        (*entry)->key = key;
        (*entry)->hash = hash;
        table->count++;
    }
    return *entry;
}

void *table_only_record(Table *table) {
    table_renew(table);
    if (!table->only)
        table->only = table_alloc(table, table->record_size);
    return table->only;
}
