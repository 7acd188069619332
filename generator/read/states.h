/* Builds the tree of states from standard elements. */
#ifndef READ_STATES_H
#define READ_STATES_H

#include "read/targets.h"

/* Fills in the chart's states with all that they hold, and gives each a unique id. Returns the
 * transitions and defaults whose targets are still to be found. */
Links states_build(Reader *reader, const Element *root);

#endif
