/* The search as a whole: rounds of walks, attempts at a proof, and the verdict. docs/verdict.md
 * gives the order.
 *
 * Everything is decided between rounds, and by counts of effort, so the results do not depend on
 * the machine, nor on how many threads or ranks walk. */
#ifndef RUNTIME_SEARCH_H
#define RUNTIME_SEARCH_H

#include "parallel/pool.h"
#include "prove/proof.h"
#include "report/report.h"
#include "search/growth.h"
#include "search/options.h"

#define SATURATED_CHANCE 0.001

/* The proof on which the requirements' statuses rest; see beyond.h. */
typedef struct {
    Proof proof;
    const LurchRun *coverage;
    bool cut;
} Judgement;

typedef struct {
    const LurchModel *model;
    Options options;
    Findings findings;
    Runner runner; /* for proofs; it holds the coverage of the whole search */
    Pool pool;
    Plan plan;
    uint64_t budget; /* of effort, for the walks */
    Results total;
    bool with_lanes;      /* they have joined in */
    bool lanes_were_late; /* the search had to stop while it waited for them */
    Counts in_lanes;      /* their part of it */
    uint64_t batches, probe_depth, probes;
    Prover *prover;         /* while a proof is under way */
    double proof_allowance; /* the seconds that it has been given so far, going by effort */
    double began;

    Verdict verdict;
    Proof proof;
    Judgement judgement;
    double states, chance, seconds;
    Curve curve;
    Spreads spreads; /* for an open verdict */
    Remarks cuts;    /* why paths ended short, where no finding says so */
    Path replayed;
} Search;

Search *lurch_search_new(const LurchModel *model, Options options);
/* Searches, and then shortens the paths found. */
void lurch_search(Search *search);
/* Fills in search->cuts, once the findings are in. */
void lurch_search_list_cuts(Search *search);

/* A payload that matters may be one in millions, and lead nowhere new until it comes. So the
 * walks must have had the chance to try each payload several times in each state. */
bool lurch_search_tried_payloads(const Search *search);
/* Nothing was guessed, skipped or cut. */
bool lurch_search_is_whole(const Search *search);
bool lurch_search_exact(const Search *search);

#endif
