/* An arena hands out memory from the front of its newest chunk, and frees all of its chunks at
 * once. A large request gets a chunk of its own. */
#include "base/memory.h"

#include "base/failure.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* With 0, each allocation is a block of its own, whose bounds AddressSanitizer can see. */
#ifndef ARENA_CHUNK_SIZE
#define ARENA_CHUNK_SIZE (1 << 16)
#endif

struct Chunk {
    struct Chunk *previous;
    alignas(max_align_t) char bytes[];
};

Arena command_arena;

static void *block_require(void *block) {
    if (!block)
        fail_tool("out of memory");
    return block;
}

void *heap_alloc(size_t size) {
    return heap_resize(NULL, size);
}

void *heap_resize(void *block, size_t size) {
    return block_require(realloc(block, size ? size : 1));
}

static char *chunk_add(Arena *arena, size_t size) {
    struct Chunk *chunk = block_require(calloc(1, sizeof *chunk + size));
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_alloc(Arena *arena, size_t size) {
    if (size > ARENA_CHUNK_SIZE / 4)
        return chunk_add(arena, size);
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > arena->room || !arena->next) {
        arena->next = chunk_add(arena, ARENA_CHUNK_SIZE);
        arena->room = ARENA_CHUNK_SIZE;
    }
    arena->room -= size;
    arena->next += size;
    return arena->next - size;
}

void arena_release(Arena *arena) {
    while (arena->chunks) {
        struct Chunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (Arena){0};
}

void *list_reserve(void *items, int count, int *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 2;
    void *grown = arena_alloc(&command_arena, (size_t)*capacity * item_size);
    return count ? memcpy(grown, items, (size_t)count * item_size) : grown;
}
