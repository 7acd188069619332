#include "base/map.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

struct MapEntry {
    const char *key;
    void *value;
};

static size_t string_hash(const char *string) {
    uint64_t hash = 0xcbf29ce484222325;
    for (; *string; string++)
        hash = (hash ^ (unsigned char)*string) * 0x100000001b3;
    return (size_t)(hash ^ hash >> 32);
}

static struct MapEntry *map_find(const Map *map, const char *key) {
    size_t at = string_hash(key) & (map->capacity - 1);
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
