/* Takes every step from some states, on all threads, and finds the states that they lead to.
 *
 * The states are taken in *chunks*. A thread expands a chunk and looks its successors up in the
 * store, as a batch, so that their misses of the cache overlap. Then it waits for the chunks before
 * its own, and *commits*: it adds the successors that were not there, and hands the chunk over. So
 * states get the numbers that one thread would give them.
 *
 * The store cannot change its shape while threads read it. A chunk that needs that ends the
 * *window* of states in hand, and is expanded again in the next. */
#ifndef RUNTIME_EXPAND_H
#define RUNTIME_EXPAND_H

#include "prove/graph.h"

enum {
    NODE_OPEN = 1,    /* a fault or a bound ends some step from it */
    NODE_LIVELY = 2,  /* some step from it has EDGE_CHANGES */
    NODE_RESTS = 4,   /* it is not lively, and the system may stop there */
    NODE_MOVES = 8,   /* it has a successor */
    NODE_TAKES = 16,  /* by a TAKE move */
    NODE_WIDE = 32,   /* one of its moves has too many outcomes to try */
    NODE_PARTIAL = 64 /* it took too long, and is the last of its chunk */
};

typedef struct {
    int target; /* its number in the store, or ABSENT if it is not there and is not to be added */
    int move;
    unsigned flags;  /* as for an Edge */
    int moments_end; /* in Chunk.moments; they begin where those of the one before end */
    uint64_t probe;
} Successor;

/* A node's successors by moves that sleep are left out if some other is lively. */
typedef struct {
    int end; /* of its successors, which begin where those of the one before end */
    unsigned flags;
} Expansion;

typedef struct {
    int first; /* the node of its first expansion */
    LIST(Expansion) expansions;
    LIST(Successor) successors;
    Path moments;
    LIST(FaultyStep) faulty; /* cuts are left out */
    unsigned node_flags;     /* that some expansion has */
    bool overflows;          /* the last is partial because its successors alone fill the memory */
    bool faulted;            /* an error ended some step */
    const Runner *runner;    /* its coverage and its counts are to be added to the proof's */
} Chunk;

static inline Path lurch_chunk_moments(const Chunk *chunk, const Successor *successor) {
    int first = successor == chunk->successors.items ? 0 : successor[-1].moments_end;
    return first == successor->moments_end
               ? (Path){0}
               : (Path){chunk->moments.items + first, successor->moments_end - first, 0};
}

typedef struct {
    /* The nodes to expand. Node -1 is the start, and others are numbers in the store or, if
     * `numbers` is given, places in that. */
    int first, end;
    const int *numbers;
    bool adds;                        /* new states to the store */
    uint64_t bytes;                   /* that the store may grow to */
    uint64_t node_effort;             /* after which one node is left partial */
    bool (*must_stop)(void *context); /* any thread may call it, in a long node */
    /* It gets each chunk in order, on one thread at a time. False ends the window. */
    bool (*commit)(void *context, const Chunk *chunk);
    void *context;
    /* For each node, the move that first reached it. If this is given, moves sleep; see sleep.h. */
    const int *last_moves;
} Window;

typedef struct Expander Expander;

/* Steps are those of `model`, which may tell fewer states apart than the store's does. */
Expander *lurch_expander_new(Store *store, const LurchModel *model, uint64_t jobs);
void lurch_expander_release(Expander *expander);
/* It may stop before the window's end. False if the store is full. */
bool lurch_expand(Expander *expander, Window window);

#endif
