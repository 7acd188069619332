/* Messages between the processes, or ranks, of one search. They form a tree, with rank 0 at its
 * root, and each talks only to its parent and its children. A rank that waits is asleep.
 *
 * The library's own exchange has a single rank. `lurch build --mpi` links mpi/exchange.c instead.
 */
#ifndef LURCH_EXCHANGE_H
#define LURCH_EXCHANGE_H

#include <stdbool.h>

/* A link is the parent, or a child's number from 0. */
enum { LURCH_PARENT = -1, LURCH_MOST_CHILDREN = 2 };

typedef struct {
    int rank, ranks, children;
} LurchRank;

/* Once `interrupted` holds on any rank, every other soon gets SIGTERM. */
LurchRank lurch_exchange_open(bool (*interrupted)(void));
/* Every rank must call it, having received all that it was sent. */
void lurch_exchange_close(void);

void lurch_exchange_send(int link, const void *bytes, int size);
/* Waits for the next message and returns its size, but leaves it to be received. */
int lurch_exchange_peek(int link);
void lurch_exchange_receive(int link, void *bytes, int size);

#endif
