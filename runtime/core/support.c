#include "core/support.h"

#include <limits.h>
#include <pthread.h>
#include <stdarg.h>

enum { CACHE_LINE = 64 };

typedef struct Block {
    struct Block *previous, *next;
    char padding[CACHE_LINE - 2 * sizeof(void *)];
} Block;

static Block blocks = {.previous = &blocks, .next = &blocks};
static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;

_Noreturn void lurch_fail(const char *reason) {
    fprintf(stderr, "lurch: error: %s\n", reason);
    exit(EXIT_BROKEN);
}

static void *block_link(Block *block) {
    if (!block)
        lurch_fail("out of memory; try a lower --memory");
    pthread_mutex_lock(&blocks_lock);
    block->previous = &blocks;
    block->next = blocks.next;
    blocks.next = blocks.next->previous = block;
    pthread_mutex_unlock(&blocks_lock);
    return block + 1;
}

static Block *block_unlink(void *bytes) {
    if (!bytes)
        return NULL;
    Block *block = (Block *)bytes - 1;
    pthread_mutex_lock(&blocks_lock);
    block->previous->next = block->next;
    block->next->previous = block->previous;
    pthread_mutex_unlock(&blocks_lock);
    return block;
}

void *lurch_allocate(size_t size) {
    return block_link(calloc(1, sizeof(Block) + size));
}

void *lurch_grow(void *items, int *capacity, size_t item_size) {
    if (*capacity > INT_MAX / 2)
        lurch_fail("a path is too long to keep; try a lower --depth");
    *capacity = *capacity ? *capacity * 2 : 8;
    return block_link(realloc(block_unlink(items), sizeof(Block) + *capacity * item_size));
}

void lurch_release(void *block) {
    free(block_unlink(block));
}

void lurch_release_all(void) {
    for (Block *block = blocks.next, *next; block != &blocks; block = next) {
        next = block->next;
        free(block);
    }
    blocks.previous = blocks.next = &blocks;
}

void lurch_numbers_include(Numbers *numbers, int number) {
    EACH (known, *numbers)
        if (*known == number)
            return;
    PUSH(*numbers, number);
}

static int compare_numbers(const void *a, const void *b) {
    return ORDER(*(const int *)a, *(const int *)b);
}

void lurch_numbers_tidy(Numbers *numbers) {
    SORT(*numbers, compare_numbers);
    int kept = 0;
    EACH (number, *numbers)
        if (kept == 0 || numbers->items[kept - 1] != *number)
            numbers->items[kept++] = *number;
    numbers->count = kept;
}

const char *lurch_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = lurch_allocate(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *lurch_join(Strings strings, int most) {
    const char *text = "";
    for (int i = 0; i < MIN(strings.count, most); i++)
        text = lurch_format("%s%s%s", text, i ? ", " : "", strings.items[i]);
    return strings.count > most ? lurch_format("%s and %d more", text, strings.count - most) : text;
}
