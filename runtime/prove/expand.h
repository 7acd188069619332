/* Takes every step from some states, on all threads.
 *
 * Each thread expands a *chunk* of states. When those before it are done, the thread *commits* it:
 * it adds the successors that were not in the store, and hands the chunk over. So states get the
 * numbers that one thread would give them.
 *
 * The store cannot change its shape while threads read it. A chunk that needs that ends the
 * *window* of states in hand, and is expanded again in the next. */
#ifndef RUNTIME_EXPAND_H
#define RUNTIME_EXPAND_H

#include "prove/chunk.h"

typedef struct Expander Expander;

/* Steps are those of `model`, which may tell fewer states apart than the store's does. */
Expander *lurch_expander_new(Store *store, const LurchModel *model, uint64_t jobs);
void lurch_expander_release(Expander *expander);
/* It may stop before the window's end. False if the store is full. */
bool lurch_expand(Expander *expander, Window window);

#endif
