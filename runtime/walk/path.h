/* One thread's paths. Each depends only on the plan and on its number. */
#ifndef RUNTIME_PATH_H
#define RUNTIME_PATH_H

#include "core/findings.h"
#include "walk/guide.h"
#include "walk/sample.h"

/* What is fixed for one round. */
typedef struct {
    uint64_t seed, depth;
    bool guided;          /* some paths are not uniform */
    bool deepen;          /* some go past `depth` */
    uint64_t probe_depth; /* if set, every path is this long, and half are guided */
    double deadline;
    const Findings *known;
    uint64_t batch_paths; /* if set, each number stands for a batch of this many, in lanes */
} Plan;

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

static inline void lurch_tally_add(Tally *sum, Tally add) {
    *sum =
        (Tally){sum->paths + add.paths, sum->plain_paths + add.plain_paths, sum->steps + add.steps,
                sum->transitions + add.transitions, sum->effort + add.effort};
}

/* Takes one leg of a path, by the LURCH loop. */
typedef struct {
    LurchWalk walk; /* first, as the loop hands it back */
    Runner runner;
    const int *parties;
    Leg leg;
    uint64_t steps; /* so far in the leg */
    int last_move;
} Strider;

typedef struct {
    Strider strider; /* first, likewise */
    Strider scribe;  /* takes a path again, to write it down */
    Stuck stuck;
    Monitor monitor;
    Guide guide;
    struct Scout *scout; /* made for the first batch */
    const Plan *plan;
    uint64_t number;
    uint32_t owner;
    bool exploring;

    /* What a round gathers, with the coverage in strider.runner. */
    Tally tally;
    Sightings sightings;
    Sample sample;
} Walker;

/* The most kinds of deadlock, or of sink, that one round takes up. */
enum { ROUND_DEADLOCKS = 32 };

Walker *lurch_walker_new(const LurchModel *model, const int *parties);
/* A walker must be given rising numbers within a round. */
void lurch_walker_walk(Walker *walker, const Plan *plan, uint64_t number);
/* Whether the list has room for the cause, and does not hold it yet. */
bool lurch_sightings_lack(Sightings sightings, Cause cause);
/* Sorts them by path, and keeps those that one walker alone would have kept. */
void lurch_sightings_sift(Sightings *sightings);

#endif
