/* A round, shared among ranks. Rank 0 runs the search, and the others only walk for it.
 *
 * An order goes down the tree of ranks, and each keeps a part of its numbers. What the walks gather
 * comes back up, merged at each level, and ends in rank 0 as if that had walked it all.
 * With one rank, none of this does anything. */
#ifndef RUNTIME_RANKS_H
#define RUNTIME_RANKS_H

#include "walk/walker.h"

typedef struct {
    Plan plan;
    uint64_t first, count;
    int halvings; /* of the search's sample */
} Order;

/* Returns whether this is rank 0. */
bool lurch_ranks_join(void);
/* Rank 0 dismisses the others with it, and they must not leave sooner. */
void lurch_ranks_leave(void);
int lurch_ranks_count(void);

/* Passes on the children's parts of the order, and leaves in it the part for these threads. */
void lurch_ranks_delegate(Order *order, uint64_t threads);
/* Waits for the children, and adds what they gathered to the results. */
void lurch_ranks_collect(Results *results);

/* The rest is for the other ranks. This waits for an order, and is false if none will come. */
bool lurch_ranks_wanted(void);
/* Also brings `known` up to date, as far as lurch_findings_want needs. */
Order lurch_ranks_take_order(Findings *known);
/* Sends the parent the results, and empties them. */
void lurch_ranks_report(Results *results, uint64_t threads);

#endif
