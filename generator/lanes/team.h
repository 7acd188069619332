/* A team is the moves of one region of a chart, or those of one machine that belong to no region.
 * In its turn, each lane takes at most one of them. */
#ifndef LANES_TEAM_H
#define LANES_TEAM_H

#include "model/model.h"

typedef LIST(Numbers) Teams;

/* It leaves out the moves that no search takes. */
Teams teams_find(const Model *model);

#endif
