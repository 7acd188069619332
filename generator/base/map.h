/* A hash table from strings to pointers, in the command arena. All zeros is the empty map. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

/* NULL when the key is absent. */
void *map_get(const Map *map, const char *key);
/* The map keeps the pointer `key`, not a copy. */
void map_put(Map *map, const char *key, void *value);
/* For a map that serves as a set: adds the key, and says whether it is new. */
bool map_add(Map *map, const char *key);
/* The key's value. If there is none, it is first set to `size` new bytes, all zero. */
void *map_get_or_new(Map *map, const char *key, size_t size);

#endif
