/* The threads of one rank, and how they share out a round of paths with each other and the ranks
 * below. A round is a range of path numbers, and its harvest does not depend on who walked what. */
#ifndef RUNTIME_CREW_H
#define RUNTIME_CREW_H

#include "search/ranks.h"

typedef struct {
    uint64_t jobs;
    Walker **walkers; /* each is made when it is first needed */
} Crew;

Crew lurch_crew_new(uint64_t jobs);
/* The caller must empty the harvest before the next round. */
Harvest *lurch_crew_walk(Crew *crew, Order order);
/* On any rank but 0, walks parts of that one's rounds until it has no more. */
void lurch_crew_assist(const LurchModel *model, uint64_t jobs);

#endif
