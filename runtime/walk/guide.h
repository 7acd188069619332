/* Guidance, for faults that uniform walks miss.
 *
 * A burst keeps to one party for a while. An expedition is a tree of short legs: it makes a camp
 * wherever a byte of the state takes a value that it has not had before, and sets out again from
 * the camp that it has tried least. Nothing is shared between paths. */
#ifndef RUNTIME_GUIDE_H
#define RUNTIME_GUIDE_H

#include "core/runner.h"

typedef struct {
    int parent; /* the leg that it goes on from, or -1 to begin with the start */
    uint64_t seed, steps;
    int burst; /* it leaves a party once in 2^burst steps; 0 is uniform */
} Leg;

typedef struct {
    int leg, tries;
    bool guessed;
    LurchState *state;
} Camp;

typedef struct {
    const LurchModel *model;
    LIST(Leg) legs;
    LIST(Camp) camps;
    int pitched;    /* camps in use */
    uint64_t *seen; /* a bit for each value of each byte */
    LurchState *last;
} Guide;

/* An enabled move of the party that made `last`, or else `move`. */
int lurch_guide_burst(Runner *runner, int burst, int last, int move);

void lurch_guide_begin(Guide *guide);
/* Looks at the state that `leg` has just reached. */
void lurch_guide_see(Guide *guide, const Runner *runner, Leg leg);
/* Puts the runner in a camp and fills in the next leg. False when every camp is worn out. */
bool lurch_guide_set_out(Guide *guide, Runner *runner, uint64_t seed, Leg *leg);

#endif
