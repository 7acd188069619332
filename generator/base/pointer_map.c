/* Open addressing with linear probing, on a multiplicative hash of the address. */
#include "base/pointer_map.h"

#include "base/memory.h"

#include <stdint.h>

struct PointerEntry {
    const void *key;
    int value;
};

static struct PointerEntry *entry_find(const PointerMap *map, const void *key) {
    size_t at = (size_t)(((uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15) >> 32);
    for (;; at++) {
        struct PointerEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || entry->key == key)
            return entry;
    }
}

static void pointer_map_grow(PointerMap *map) {
    PointerMap grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    grown.entries = NEW_ARRAY(struct PointerEntry, grown.capacity);
    for (size_t at = 0; at < map->capacity; at++)
        if (map->entries[at].key)
            *entry_find(&grown, map->entries[at].key) = map->entries[at];
    *map = grown;
}

int pointer_map_get(const PointerMap *map, const void *key) {
    return map->count ? entry_find(map, key)->value : 0;
}

int *pointer_map_slot(PointerMap *map, const void *key) {
    if (2 * map->count >= map->capacity)
        pointer_map_grow(map);
    struct PointerEntry *entry = entry_find(map, key);
    map->count += !entry->key;
    entry->key = key;
    return &entry->value;
}
