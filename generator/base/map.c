/* Open addressing with linear probing. The capacity is a power of two, and the table is at most
 * half full. */
#include "base/map.h"

#include "base/text.h"

#include <string.h>

struct MapEntry {
    const char *key;
    void *value;
};

static struct MapEntry *map_find(const Map *map, const char *key) {
    uint64_t hash = string_hash(key);
    size_t at = (size_t)(hash ^ hash >> 32) & (map->capacity - 1);
    while (map->entries[at].key && strcmp(map->entries[at].key, key) != 0)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

static void map_grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->entries = NEW_ARRAY(struct MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *map_find(map, old.entries[i].key) = old.entries[i];
}

void *map_get(const Map *map, const char *key) {
    return map->count ? map_find(map, key)->value : NULL;
}

void map_put(Map *map, const char *key, void *value) {
    if (2 * map->count >= map->capacity)
        map_grow(map);
    struct MapEntry *entry = map_find(map, key);
    map->count += !entry->key;
    *entry = (struct MapEntry){key, value};
}

bool map_add(Map *map, const char *key) {
    if (map_get(map, key))
        return false;
    map_put(map, key, map);
    return true;
}

void *map_get_or_new(Map *map, const char *key, size_t size) {
    void *value = map_get(map, key);
    if (!value) {
        value = arena_alloc(&command_arena, size);
        map_put(map, key, value);
    }
    return value;
}
