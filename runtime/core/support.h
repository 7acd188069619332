/* Memory, lists and strings. */
#ifndef RUNTIME_SUPPORT_H
#define RUNTIME_SUPPORT_H

#include "lurch_walk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_FOUND = 1, EXIT_USAGE, EXIT_BROKEN, EXIT_UNMET, EXIT_INTERRUPTED = 130 };

/* Gives the reason, and ends the process with EXIT_BROKEN. */
_Noreturn void lurch_fail(const char *reason);

/* Blocks are zeroed, share no cache line, and last until they are released, alone or all at once.
 * Running out of memory calls lurch_fail. */
void *lurch_allocate(size_t size);
void lurch_release(void *block);
void lurch_release_all(void);
/* Doubles an array that is full. The new part is not zeroed. */
void *lurch_grow(void *items, int *capacity, size_t item_size);

#define NEW(type, count) ((type *)lurch_allocate(sizeof(type) * (size_t)(count)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* All zeros is an empty list. EACH also runs over a LURCH_TABLE. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        int count, capacity;                                                                       \
    }
#define PUSH(list, ...)                                                                            \
    do {                                                                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).items = lurch_grow((list).items, &(list).capacity, sizeof *(list).items);       \
        (list).items[(list).count] = (__VA_ARGS__);                                                \
        (list).count++;                                                                            \
    } while (0)
#define EACH(item, list)                                                                           \
    for (__typeof__ (&*(list).items)(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)
#define SORT(list, compare)                                                                        \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef LIST(int) Numbers;
typedef LIST(const char *) Strings;

/* Appends the number unless it is there. */
void lurch_numbers_include(Numbers *numbers, int number);
/* Sorts the numbers and drops repeats. */
void lurch_numbers_tidy(Numbers *numbers);

/* Numbers below a bound, in the order added. Setting `count` to 0 empties it. */
typedef struct {
    int *items, *places;
    int count;
} Set;

static inline Set lurch_set_new(int bound) {
    return (Set){NEW(int, bound), NEW(int, bound), 0};
}

/* False if the number is there already. */
static inline bool lurch_set_add(Set *set, int number) {
    if (set->places[number] < set->count && set->items[set->places[number]] == number)
        return false;
    set->places[number] = set->count;
    set->items[set->count++] = number;
    return true;
}

const char *lurch_format(const char *format, ...) __attribute__((format(printf, 1, 2), nonnull(1)));
/* The first `most` strings, separated by commas, and how many more there are. */
const char *lurch_join(Strings strings, int most);

#endif
