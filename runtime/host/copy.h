/* One thread's copy of the user's C, and the traffic between its static data and a state's. */
#ifndef RUNTIME_HOST_COPY_H
#define RUNTIME_HOST_COPY_H

#include "lurch_host_model.h"
#include "support/support.h"

typedef struct Copy {
    const LurchHost *host;
    LurchHostLink *link;
    uintptr_t base; /* where the image is loaded */
    uint64_t *live; /* the static data, on which the C works */
    /* These have a word for each of those: as it was when it was last loaded or stored; the same as
     * a state holds it; and its portable form before the first call. */
    uint64_t *seen, *held, *initial;
    size_t words;
    uint64_t stamp;       /* as in LurchHostNotes; no other copy ever has it, and it is never 0 */
    const uint64_t *keys; /* as in LurchHost */
    void *signal_stack;
    struct Copy *next_idle;
} Copy;

/* A copy for the calling thread, until that ends. Call it once in each thread. */
Copy *lurch_copy_borrow(const LurchHost *host);

/* Gives the copy the state's static data. */
void lurch_copy_load(Copy *copy, const LurchState *state);
/* Puts what the C has changed into the state, which was the last to be loaded. False if the data
 * holds a pointer that cannot be made portable. */
bool lurch_copy_store(Copy *copy, LurchState *state);
/* Undoes what the C has changed. */
void lurch_copy_revert(Copy *copy);

#endif
