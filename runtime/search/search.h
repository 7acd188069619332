/* The search as a whole: rounds of walks, attempts at a proof, and the verdict.
 *
 * Everything is decided between rounds, so it does not matter how many threads or ranks walk. */
#ifndef RUNTIME_SEARCH_H
#define RUNTIME_SEARCH_H

#include "proof/proof.h"
#include "search/crew.h"
#include "search/options.h"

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
    Runner runner; /* for proofs; it holds the coverage of the whole search */
    Crew crew;
    Plan plan;
    uint64_t budget; /* of effort, for the walks */
    Harvest total;
    Tally in_lanes; /* their part of it */
    uint64_t batches, probe_depth, probes;
    double began;

    Verdict verdict;
    Proof proof;
    double states, chance, seconds;
    LIST(CurvePoint) curve;
    Strings growing, varying; /* for an open verdict; see growth.h */
    LIST(LurchRemark) cuts;   /* why paths ended short, where no finding says so */
    Path replayed;
} Search;

Search *lurch_search_new(const LurchModel *model, Options options);
/* Searches, and then shortens the paths found. */
void lurch_search(Search *search);
/* Fills in search->cuts, once the findings are in. */
void lurch_search_list_cuts(Search *search);

/* Whether the options and the model call for lanes. */
bool lurch_search_has_lanes(const Search *search);
/* Nothing was guessed, skipped or cut. */
bool lurch_search_is_whole(const Search *search);
bool lurch_search_exact(const Search *search);

#endif
