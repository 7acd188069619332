/* Guidance, for faults that uniform walks miss.
 *
 * A *burst* keeps to the moves of one group for a while, so that one machine gets well ahead.
 *
 * A *novelty search* is a tree of short walks, called segments. Whenever some byte of the state
 * takes a value that it has not had before, the state is saved as a restart point. Each further
 * segment starts from the point that has been tried least. Nothing is shared between paths. */
#ifndef RUNTIME_GUIDE_H
#define RUNTIME_GUIDE_H

#include "findings/chart.h"

/* Part of a path. A path that is no novelty search has just one. */
typedef struct {
    int parent; /* the segment that it goes on from, or -1 to begin with the start */
    uint64_t seed, steps;
    int burst; /* it leaves a group once in 2^burst steps; 0 is uniform */
} Segment;

typedef struct {
    int segment, tries; /* that leads here, and how often another has started here */
    bool guessed;
    LurchState *state;
} Restart;

typedef struct {
    const LurchModel *model;
    LIST(Segment) segments;
    LIST(Restart) restarts;
    int in_use;     /* of the restart points; the rest are kept for their memory */
    uint64_t *seen; /* a bit for each value of each byte */
    LurchState *last;
} Guide;

/* An enabled move of the group that made `last`, or else `move`. */
int lurch_guide_burst(Runner *runner, int burst, int last, int move);

/* Begins a novelty search. */
void lurch_guide_begin(Guide *guide);
/* Looks at the state that the segment has just reached. */
void lurch_guide_see(Guide *guide, const Runner *runner, Segment segment);
/* Puts the runner at a restart point, and fills in the segment to take from there. False once
 * every point has had all its tries. */
bool lurch_guide_restart(Guide *guide, Runner *runner, uint64_t seed, Segment *segment);

#endif
