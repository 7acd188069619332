/* Shows, without edges, that most nodes have no part in a deadlock, a trap or a broken
 * `recoverable`. Each of those is a region of the graph with no way out. So it is enough to show
 * that a node can reach some *anchor*: a node that is known to lie in no such region.
 *
 * The proof kept one successor of each node. Following those leads to an anchor, or else round a
 * loop. From there a short search tries to get to an anchor, or to another loop, which then answers
 * for both. What is left is *suspect*, and goes to a survey. In a sound design that is usually
 * nothing. */
#ifndef RUNTIME_SCREEN_H
#define RUNTIME_SCREEN_H

#include "prove/proof.h"
#include "prove/space.h"

enum { SCREEN_NODE_BYTES = 2 };

/* A flag for each node, or NULL if none is suspect. Searches that fail take about limits.effort. */
bool *lurch_screen(const Space *space, ProofLimits limits);

#endif
