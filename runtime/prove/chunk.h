/* Takes every step from a few states, on one thread, and looks up the states that they lead to. It
 * does that as a batch, so that their misses of the cache overlap. */
#ifndef RUNTIME_CHUNK_H
#define RUNTIME_CHUNK_H

#include "prove/graph.h"
#include "prove/sleep.h"

enum { CHUNK_EFFORT = 1 << 10 }; /* what a chunk should take */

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
    int node;   /* that it comes from */
    signed move : 26;
    unsigned flags : 6; /* as for an Edge */
    int moments_end;    /* in Chunk.moments; they begin where those of the one before end */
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
    /* The places of the successors that were not in the store. Once they are numbered, only the
     * first for each new state is left. */
    Numbers newcomers;
    Path moments;
    LIST(FaultyStep) faulty; /* cuts are left out */
    unsigned node_flags;     /* that some expansion has */
    unsigned edge_flags;     /* and that some successor has */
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

typedef struct {
    Runner runner;
    Cursor cursor;
    Chunk chunk;
    const Window *window;
    int capacity;      /* the successors that these two have room for: */
    uint64_t *records; /* their records, and one word to spare */
    uint64_t *rows;    /* and their rows, if the keys are long */
    int pieces;        /* the most that the chunk can add */
    bool misfit;       /* the chunk has one, and `differences` are those from the base */
    uint64_t *differences;
    uint64_t *visible; /* the bits of a key that EDGE_CHANGES is about */
    LIST(Span) copies; /* the words of a state that a step may change and still fit */
    unsigned node_flags;
    uint64_t began, next_look; /* the effort before this node, and at which to look at the limits */
    SleepMemo memos[SLEEP_MEMOS];
} Worker;

Worker *lurch_worker_new(const LurchModel *model);
void lurch_worker_release(Worker *worker);
/* Call it first, and after each change of the store's shape. */
void lurch_worker_fit(Worker *worker, const Store *store);
/* Forgets what it covered, which must not count if its last chunk was not committed. */
void lurch_worker_begin(Worker *worker, const Window *window);

/* Fills in worker->chunk. It may end early. Other threads may add to the store meanwhile. */
void lurch_chunk_expand(Worker *worker, int first, int end);
/* Gives each successor its number, and adds those that are new if the window says so. */
void lurch_chunk_number(Worker *worker, Store *store);

#endif
