/* The functions of runtime/lurch_lanes.h: the start, the sweep, and the test for a place of rest.
 */
#ifndef LANES_SWEEP_H
#define LANES_SWEEP_H

#include "lanes/masked.h"
#include "lanes/team.h"

typedef struct {
    Masker *masker;
    Teams teams;
    Numbers moves;               /* team by team */
    int first_turn, first_taken; /* planes: one for each team, and one for each of their moves */
    int parts;                   /* the functions of a sweep */
    Accesses *claim_reads;
    Effects settling;
} Sweep;

/* The result means nothing if the slicer then has an obstacle. */
Sweep sweep_build(Slicer *slicer);

#endif
