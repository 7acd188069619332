/* Arenas and growable lists. Nothing in the generator is freed piece by piece. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

/* Enough for a pointer, an int64_t or a double. A size that is a multiple of max_align_t's
 * alignment gets that alignment, so every type has what it needs. */
enum { ARENA_ALIGNMENT = 8 };

typedef struct {
    struct Chunk *chunks, *blocks;
    char *next;
    size_t room;
} Arena;

/* Holds whatever lives until the command ends. */
extern Arena command_arena;

/* malloc and realloc for libraries to use. When memory runs out they end the command with status 3.
 * Given NULL, a library might blame its input, or carry on with only a part of it. */
void *heap_alloc(size_t size);
void *heap_resize(void *block, size_t size);

/* Returns zeroed memory. Ends the command with status 3 when there is none. */
void *arena_alloc(Arena *arena, size_t size);
void arena_release(Arena *arena);

#define NEW(type) ((type *)arena_alloc(&command_arena, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)arena_alloc(&command_arena, sizeof(type) * (size_t)(count)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A list in the command arena. All zeros is the empty list. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

/* Appends an item. The arguments after `list` must not themselves change the list. */
#define PUSH(list, ...)                                                                            \
    ((list).items = list_reserve((list).items, (list).count, &(list).capacity,                     \
                                 sizeof(__typeof__(*(list).items))),                               \
     (list).items[(list).count++] = (__VA_ARGS__))

/* Gives an empty list room for this many items, which spares it the copies of growing. Until it
 * outgrows that room, it lasts only as long as the arena. */
#define RESERVE(list, room, arena)                                                                 \
    ((list).capacity = (room),                                                                     \
     (list).items =                                                                                \
         arena_alloc(arena, sizeof(__typeof__(*(list).items)) * (size_t)(list).capacity))

/* Runs the next statement with `name` holding each item in turn, even those pushed meanwhile. */
#define EACH(name, list)                                                                           \
    for (int name##_at = 0, name##_done = 0; !name##_done && name##_at < (list).count;             \
         name##_at++)                                                                              \
        for (__typeof__(*(list).items) name = (name##_done = 1, (list).items[name##_at]);          \
             name##_done; name##_done = 0)

void *list_grow(const void *items, int count, int *capacity, size_t item_size);

static inline void *list_reserve(void *items, int count, int *capacity, size_t item_size) {
    return count < *capacity ? items : list_grow(items, count, capacity, item_size);
}

typedef LIST(const char *) Names;

#endif
