/* A hash table from strings to pointers, in the command arena. All zeros is the empty map. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stddef.h>

typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

/* NULL when the key is absent. */
void *map_get(const Map *map, const char *key);
/* The map keeps the pointer `key`, not a copy. */
void map_put(Map *map, const char *key, void *value);

#endif
