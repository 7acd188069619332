#include "core/support.h"

#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { CACHE_LINE = 64 };

typedef struct Block {
    struct Block *previous, *next;
    char padding[CACHE_LINE - 2 * sizeof(void *)];
} Block;

static Block blocks = {.previous = &blocks, .next = &blocks};
static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool interrupted;

static void *block_link(Block *block) {
    if (!block) {
        fputs("lurch: error: out of memory; try a lower --memory\n", stderr);
        exit(EXIT_BROKEN);
    }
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

double lurch_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void on_signal(int number) {
    (void)number;
    interrupted = true;
}

void lurch_catch_signals(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    interrupted = false;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

bool lurch_interrupted(void) {
    return interrupted;
}

bool lurch_must_stop(double deadline) {
    return interrupted || (deadline > 0 && lurch_now() >= deadline);
}

void lurch_progress(const char *format, ...) {
    if (!isatty(STDERR_FILENO))
        return;
    va_list arguments;
    va_start(arguments, format);
    fputs("\r\033[K", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}
