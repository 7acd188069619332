/* A hash table from pointers to numbers, in the command arena. All zeros is the empty map. */
#ifndef BASE_POINTER_MAP_H
#define BASE_POINTER_MAP_H

#include <stddef.h>

typedef struct {
    struct PointerEntry *entries;
    size_t count, capacity;
} PointerMap;

/* 0 when the key is absent. */
int pointer_map_get(const PointerMap *map, const void *key);
/* The key's number, which starts at 0. The result is valid until the next call. */
int *pointer_map_slot(PointerMap *map, const void *key);

#endif
