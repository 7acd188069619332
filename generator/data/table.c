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

/* No product depends on another, so the processor can work them out side by side. */
static uint32_t key_hash(const Key *key) {
    uint64_t hash =
        (uintptr_t)key->of[0] * 0x9e3779b97f4a7c15 + (uintptr_t)key->of[1] * 0xbf58476d1ce4e5b9 +
        (uintptr_t)key->of[2] * 0x94d049bb133111eb + (uintptr_t)key->of[3] * 0xff51afd7ed558ccd +
        (uintptr_t)key->text * 0xc4ceb9fe1a85ec53 +
        ((uintptr_t)key->at.source + ((uint64_t)key->at.line << 32) + (uint64_t)key->at.column) *
            0xd6e8feb86659fd93 +
        (uint64_t)key->number * 0xa0761d6478bd642f;
    return (uint32_t)((hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32);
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
