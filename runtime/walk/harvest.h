/* What walks gather. Merging harvests in any order gives what one walker alone would have. */
#ifndef RUNTIME_HARVEST_H
#define RUNTIME_HARVEST_H

#include "core/cause.h"
#include "walk/sample.h"

/* A path that seems to show a cause which is not yet known. */
typedef struct {
    uint64_t number;
    int order; /* within the path */
    Cause cause;
    Path path;
} Sighting;
typedef LIST(Sighting) Sightings;

typedef struct {
    uint64_t paths, plain_paths, steps, transitions;
    uint64_t effort; /* all the work, which is what a budget counts */
} Tally;

typedef struct {
    Tally tally;
    uint8_t *coverage; /* as in a Runner */
    size_t coverage_size;
    Sightings sightings;
    Sample sample;
} Harvest;

/* One that shares the runner's coverage. It must be all zeros before. */
void lurch_harvest_init(Harvest *harvest, const Runner *runner);
/* Empties `from`. The sightings are left in the order of their paths. */
void lurch_harvest_merge(Harvest *into, Harvest *from);
/* Empties it. */
void lurch_harvest_clear(Harvest *harvest);

void lurch_tally_add(Tally *sum, Tally more);
/* Whether the list has room for the cause, and does not hold it yet. */
bool lurch_sightings_lack(Sightings sightings, Cause cause);

#endif
