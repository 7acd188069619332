/* Looks for a shorter way than any that leaving out steps can give. It searches breadth first from
 * all the states of the path at once, and keeps the graph that it sees. The cheapest way through
 * that graph, from the path's start to its end or to another sign of the same cause, is the
 * attempt. Planners know this as a search of the plan's neighbourhood graph. */
#ifndef RUNTIME_SHORTCUT_H
#define RUNTIME_SHORTCUT_H

#include "shrink/shrinker.h"

/* Returns whether the path is now shorter. It gives up early if `effort` would not go far. */
bool lurch_shortcut(Shrinker *shrinker, uint64_t effort);

#endif
