/* The product of a proof's graph and an obligation's automaton: a graph of the pairs of a node and
 * a state that some run reaches together. */
#ifndef RUNTIME_PRODUCT_H
#define RUNTIME_PRODUCT_H

#include "prove/graph.h"

typedef struct {
    int node, state;
} Pair;

/* What an edge of the product has beside those of a Graph. */
typedef struct {
    int origin; /* the edge of the proof's graph */
    uint32_t marks;
} Passage;

typedef struct {
    Graph graph; /* it has only nodes and edges, and the labels of the proof's */
    LIST(Pair) pairs;
    LIST(Passage) passages; /* for each edge */
    bool too_large;
} Product;

/* The pairs are numbered alike whether or not it is `whole`. If not, it keeps only the edges that
 * could lie on an accepting cycle, which is enough to tell whether there is one. It gives up once
 * it takes more than `bytes`. */
Product lurch_product_of(View view, int obligation, bool whole, uint64_t bytes);
void lurch_product_release(Product product);

#endif
