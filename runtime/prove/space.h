/* What a proof knows of the states that it has seen, apart from the edges between them. A node is
 * a state's number in the store. They are expanded in that order, and so breadth first. */
#ifndef RUNTIME_SPACE_H
#define RUNTIME_SPACE_H

#include "prove/expand.h"

typedef struct {
    Store store;
    int expanded;    /* the nodes before this one; -1 until the start has been */
    Numbers parents; /* for each node: the one from which it was first reached, or -1 */
    /* For each expanded node: its lowest successor if that comes before it, or else any other, or
     * else itself. For each of the rest: the move that first reached it. */
    Numbers onward;
    LIST(uint8_t) flags; /* for each expanded node, those of its Expansion */
    unsigned edge_flags; /* that some step had */
    Numbers faulty;      /* the first node with a step that shows each cause */
    Numbers *causes;     /* for each fault, the kinds of cause that it has been */
} Space;

enum { SPACE_NODE_BYTES = 2 * sizeof(int) + 1 };

/* The starter takes a first step, to the state that the store packs the others against. */
void lurch_space_init(Space *space, const LurchModel *model, Runner *starter);
void lurch_space_release(Space *space);
/* For a Window. It makes room for as many nodes as the store has, so call it before each. */
const int *lurch_space_last_moves(Space *space);
/* Takes in the next chunk. Returns whether it shows a new cause that may be an error. */
bool lurch_space_record(Space *space, const Chunk *chunk);

static inline int lurch_space_size(const Space *space) {
    return space->store.states.count;
}

#endif
