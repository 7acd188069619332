#define _DEFAULT_SOURCE /* NOLINT: for madvise */
#include "support/support.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_BLOCK = 4 << 20 };

typedef struct Block {
    struct Block *previous, *next;
    char padding[CACHE_LINE - 2 * sizeof(void *)];
} Block;

static Block blocks = {.previous = &blocks, .next = &blocks};
static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local jmp_buf *attempt;
static _Thread_local const char *failure;

const char *lurch_attempt(void (*task)(void *context), void *context) {
    jmp_buf here, *outer = attempt;
    attempt = &here;
    if (setjmp(here) == 0) {
        task(context);
        failure = NULL;
    }
    attempt = outer;
    return failure;
}

_Noreturn void lurch_fail(const char *reason) {
    failure = reason;
    longjmp(*attempt, 1);
}

static atomic_bool refused;

_Noreturn void lurch_refuse(const char *reason) {
    refused = true;
    lurch_fail(reason);
}

bool lurch_input_is_bad(void) {
    return refused;
}

static void *block_link(Block *block) {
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

/* A proof reads its tables at random, and with small pages would mostly wait for the TLB. */
static void huge_pages_ask(char *block, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t offset = (uintptr_t)block % sysconf(_SC_PAGESIZE);
    (void)madvise(block - offset, offset + size, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}

void *lurch_resize(void *bytes, size_t size) {
    if (size == SIZE_MAX)
        lurch_fail("a path is too long to keep; try a lower --depth");
    Block *old = block_unlink(bytes);
    Block *block = old ? realloc(old, sizeof(Block) + size) : calloc(1, sizeof(Block) + size);
    if (block && size >= HUGE_BLOCK)
        huge_pages_ask((char *)block, sizeof(Block) + size);
    if (block)
        return block_link(block);
    if (old)
        block_link(old);
    lurch_fail("out of memory; try a lower --memory");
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

bool lurch_paths_equal(Path a, Path b) {
    bool equal = a.count == b.count;
    for (int i = 0; equal && i < a.count; i++)
        equal = a.items[i].choice == b.items[i].choice && a.items[i].value == b.items[i].value;
    return equal;
}

void lurch_path_append(Path *path, Path from, int first, int end) {
    for (int i = first; i < end; i++)
        PUSH(*path, from.items[i]);
}

const char *lurch_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = NEW(char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *lurch_concatenate(Strings strings, const char *separator) {
    size_t size = 1;
    EACH (string, strings)
        size += strlen(separator) + strlen(*string);
    char *text = NEW(char, size), *end = text;
    EACH (string, strings)
        end = stpcpy(stpcpy(end, string == strings.items ? "" : separator), *string);
    return text;
}

const char *lurch_join(Strings strings, int most) {
    int more = strings.count - most;
    strings.count = MIN(strings.count, most);
    const char *text = lurch_concatenate(strings, ", ");
    return more > 0 ? lurch_format("%s and %d more", text, more) : text;
}

const char *lurch_state_name(const LurchModel *model, int chart_state) {
    const LurchChartState *about = &model->states.items[chart_state];
    return about->chart ? lurch_format("%s.%s", about->chart, about->id) : about->id;
}
