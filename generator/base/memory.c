/* An arena hands out memory from the front of its newest chunk, and frees all of its chunks at
 * once. A large request gets a block of its own from the heap.
 *
 * Page faults would take a quarter of the generator's time. So chunks are cut from slabs that the
 * system may back with huge pages, and a freed chunk is kept for the next arena that needs one. */
#define _DEFAULT_SOURCE /* NOLINT: for MAP_ANONYMOUS and madvise */
#include "base/memory.h"

#include "base/failure.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* With 0, each allocation is a block of its own, whose bounds AddressSanitizer can see. */
#ifndef ARENA_CHUNK_SIZE
#define ARENA_CHUNK_SIZE (1 << 17)
#endif

enum { SLAB_SIZE = 1 << 21 };

struct Chunk {
    struct Chunk *previous;
    alignas(max_align_t) char bytes[];
};

static struct Chunk *spare_chunks;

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

/* A huge page must be aligned, so twice the size is mapped, and then trimmed. */
static char *slab_new(void) {
    char *mapped = mmap(NULL, 2 * (size_t)SLAB_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    block_require(mapped == MAP_FAILED ? NULL : mapped);
    size_t before = -(uintptr_t)mapped % SLAB_SIZE;
    char *slab = mapped + before;
    if (before)
        (void)munmap(mapped, before);
    (void)munmap(slab + SLAB_SIZE, SLAB_SIZE - before);
#ifdef MADV_HUGEPAGE
    (void)madvise(slab, SLAB_SIZE, MADV_HUGEPAGE);
#endif
    return slab;
}

static struct Chunk *chunk_new(void) {
    static char *slab;
    static size_t room;
    struct Chunk *spare = spare_chunks;
    if (spare) {
        spare_chunks = spare->previous;
        return memset(spare, 0, ARENA_CHUNK_SIZE);
    }
    if (!room) {
        slab = slab_new();
        room = SLAB_SIZE;
    }
    room -= ARENA_CHUNK_SIZE;
    return (struct Chunk *)(slab + room);
}

static char *chunk_link(struct Chunk **list, struct Chunk *chunk) {
    chunk->previous = *list;
    *list = chunk;
    return chunk->bytes;
}

void *arena_alloc(Arena *arena, size_t size) {
    if (ARENA_CHUNK_SIZE == 0 || size > ARENA_CHUNK_SIZE / 4)
        return chunk_link(&arena->blocks, block_require(calloc(1, sizeof(struct Chunk) + size)));
    size = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    size_t gap = size % alignof(max_align_t) ? 0 : -(uintptr_t)arena->next % alignof(max_align_t);
    if (gap + size > arena->room || !arena->next) {
        arena->next = chunk_link(&arena->chunks, chunk_new());
        arena->room = ARENA_CHUNK_SIZE - sizeof(struct Chunk);
        gap = 0;
    }
    arena->room -= gap + size;
    arena->next += gap + size;
    return arena->next - size;
}

void arena_release(Arena *arena) {
    for (struct Chunk *block = arena->blocks, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    for (struct Chunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        chunk_link(&spare_chunks, chunk);
    }
    *arena = (Arena){0};
}

void *list_grow(const void *items, int count, int *capacity, size_t item_size) {
    *capacity = count ? 2 * count : 2;
    void *grown = arena_alloc(&command_arena, (size_t)*capacity * item_size);
    return count ? memcpy(grown, items, (size_t)count * item_size) : grown;
}
