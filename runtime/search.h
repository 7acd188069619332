/* The search as a whole: rounds of walks, attempts at a proof, and the verdict.
 *
 * A round is a range of path numbers. Ranks and threads share it out, and what they gather is
 * merged in a way that does not depend on who walked what. Everything is decided between rounds. */
#ifndef RUNTIME_SEARCH_H
#define RUNTIME_SEARCH_H

#include "options.h"
#include "proof/proof.h"
#include "walk/path.h"

#define SATURATED_CHANCE 0.001

typedef enum { VERDICT_OPEN, VERDICT_SATURATED, VERDICT_COMPLETE } Verdict;

typedef struct {
    uint64_t paths, steps;
    double states, chance;
} CurvePoint;

typedef struct {
    const LurchModel *model;
    Options options;
    Findings findings;
    Runner runner; /* holds the coverage of the whole search */
    Plan plan;
    uint64_t budget; /* of effort, for the walks */
    Tally tally;
    Tally in_lanes; /* their part of it */
    uint64_t batches;
    Sample *sample;
    Walker **walkers;
    uint64_t probe_depth, probes;

    Verdict verdict;
    Proof proof;
    double states, chance, seconds;
    LIST(CurvePoint) curve;
    Strings growing, varying; /* for an open verdict; see growth.h */
    Story replayed;
} Search;

void lurch_search_init(Search *search, const LurchModel *model, Options options);
/* Searches, and then shortens the paths found. */
void lurch_search(Search *search);
/* On any rank but 0, walks parts of that one's rounds until it has no more. */
void lurch_search_assist(Search *search);

/* Whether the options and the model call for lanes. */
bool lurch_search_has_lanes(const Search *search);
bool lurch_search_was_cut(const Search *search);
bool lurch_search_exact(const Search *search);

#endif
