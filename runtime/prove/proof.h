/* The exhaustive search. It visits every stable state, breadth first, trying every outcome of every
 * enabled move, and keeps the graph. A survey then reads the findings off that. States that differ
 * only in unobserved data count as one, and the first is kept. */
#ifndef RUNTIME_PROOF_H
#define RUNTIME_PROOF_H

#include "findings/findings.h"

typedef struct {
    uint64_t bytes, effort;
    double deadline;
    bool first; /* stop soon after an error */
} ProofLimits;

typedef enum {
    PROOF_UNTRIED,
    PROOF_COMPLETE,
    PROOF_OUT_OF_MEMORY,
    PROOF_OUT_OF_EFFORT,
    PROOF_TOO_WIDE, /* one move has too many outcomes */
    PROOF_STOPPED
} ProofEnd;

typedef struct {
    int64_t finer;      /* if inputs at other moments might show more: a tick to try, in ms */
    bool misses_states; /* they might reach more states, and not only close more cycles */
} TickVerdict;

typedef struct {
    ProofEnd end;
    int states;
    bool faulted; /* an error ended some path, which hides what lies beyond it */
    bool unsure;  /* a deadlock may hang on values of unobserved data that it did not follow */
    TickVerdict tick;
} Proof;

/* The runner gathers the coverage, and counts the steps. */
Proof lurch_prove(Runner *runner, Findings *findings, ProofLimits limits);
/* The same without its second look for deadlocks, which no requirement needs. */
Proof lurch_prove_requirements(Runner *runner, Findings *findings, ProofLimits limits);
/* The least memory that a proof needs for each state. */
uint64_t lurch_proof_state_bytes(const LurchModel *model);

#endif
