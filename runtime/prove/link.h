/* Gives a graph its edges: as the proof goes, or afterwards for only the nodes that may lead to a
 * finding. */
#ifndef RUNTIME_LINK_H
#define RUNTIME_LINK_H

#include "prove/space.h"

/* Adds the chunk's nodes, in place of any from there on. `places` gives the node for each number in
 * the store, plus 1, or is NULL if they are the same. */
void lurch_graph_extend(Graph *graph, const Chunk *chunk, const int *places);
/* Adds nodes that are not expanded, until it has so many, and ends it. */
void lurch_graph_close(Graph *graph, int size);

/* Fills an empty graph with the first nodes that show each fault and meet each goal, with the
 * `suspects`, and with the ways by which they were first reached. `window` gives the limits, and
 * its bytes are for the graph and its survey. False if some had to be left out. The caller must
 * release graph->numbers. */
bool lurch_graph_link(Graph *graph, const Space *space, const bool *suspects,
                      const LurchRun *coverage, Expander *expander, Window window);

#endif
