/* Memory, failure and strings, for every layer above the core. */
#ifndef RUNTIME_SUPPORT_H
#define RUNTIME_SUPPORT_H

#include "core/core.h"
#include "lurch_library.h"

/* Runs the task, and returns NULL, or the reason if it called lurch_fail on this thread. */
const char *lurch_attempt(void (*task)(void *context), void *context);
/* Abandons the innermost attempt. Running out of memory calls it too. */
_Noreturn void lurch_fail(const char *reason);
/* The same for a mistake of the user's, which lurch_input_is_bad then tells from other failures. */
_Noreturn void lurch_refuse(const char *reason);
bool lurch_input_is_bad(void);

enum { CACHE_LINE = 64 };

/* The blocks from lurch_resize share no cache line, and last until they are released, alone or all
 * at once. So an abandoned task leaks nothing. */
void lurch_release_all(void);

#define SORT(list, compare)                                                                        \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)
/* Gives a list room for so many items in all. */
#define ENSURE_ROOM(list, wanted)                                                                  \
    while ((list).capacity < (wanted))                                                             \
    (list).items =                                                                                 \
        lurch_make_room((list).items, (list).capacity, &(list).capacity, sizeof *(list).items)
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef LIST(const char *) Strings;

/* Appends the number unless it is there. */
void lurch_numbers_include(Numbers *numbers, int number);
/* Sorts the numbers and drops repeats. */
void lurch_numbers_tidy(Numbers *numbers);
/* Appends the picks of `from`, from `first` up to `end`. */
void lurch_path_append(Path *path, Path from, int first, int end);
bool lurch_paths_equal(Path a, Path b);

const char *lurch_format(const char *format, ...) __attribute__((format(printf, 1, 2), nonnull(1)));
const char *lurch_concatenate(Strings strings, const char *separator);
/* The first `most` strings, separated by commas, and how many more there are. */
const char *lurch_join(Strings strings, int most);
/* `CHART.id` in a system, and otherwise the id. */
const char *lurch_state_name(const LurchModel *model, int chart_state);

#endif
