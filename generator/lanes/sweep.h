/* The functions and tables that runtime/lurch_lanes.h asks for.
 *
 * The lanes cannot each jump to a move of their own, so the code goes through all the moves in a
 * fixed order, and each move runs in the lanes that take it. One such pass is a *sweep*. The moves
 * are divided into *groups*: one for each region of a chart, and one for each machine's moves that
 * belong to no region. When a group has its turn, a lane takes one whole step by one of the group's
 * enabled moves, so a lane can take many steps in one sweep. */
#ifndef LANES_SWEEP_H
#define LANES_SWEEP_H

#include "lanes/masked.h"

typedef LIST(Numbers) MoveGroups;

typedef struct {
    Masker *masker;
    MoveGroups groups;
    Numbers moves;         /* group by group */
    int first_turn;        /* a plane for each group: the lanes in which it has a turn */
    int first_watched;     /* likewise: whether its moves' planes are to be kept up */
    int first_step;        /* of each lane's count of steps */
    int first_taken;       /* a plane for each of `moves`: the lanes that took it */
    int parts;             /* the sweep is cut into this many C functions, which compile faster */
    Column steps[COLUMNS]; /* that are taken in the part in hand */
    Wire able;             /* the lanes in which some move of that part is enabled */
    Accesses *claim_reads;
    Effects settling; /* of the microstep */
} Sweep;

/* The result is of no use if the blaster then has an obstacle. */
Sweep sweep_build(Blaster *blaster);
/* Defines the code and the tables, for templates/lanes.m4. */
void sweep_define(Text *input, const Sweep *sweep);

#endif
