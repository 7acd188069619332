/* The exhaustive search. It visits every stable state, breadth first, trying every outcome of every
 * enabled move. A survey then reads the findings off a graph of those states. States that differ
 * only in unobserved data count as one, and the first is kept.
 *
 * Edges would take most of the memory, so they are kept only where they pay: to find cycles, and
 * while there is room, to find the paths with the fewest outside events and with no guess. Without
 * them the survey gets a small graph, of the states that screen.h cannot clear. */
#ifndef RUNTIME_PROOF_H
#define RUNTIME_PROOF_H

#include "findings/findings.h"

typedef struct {
    uint64_t bytes, effort;
    double deadline;
    bool first;    /* stop soon after an error */
    uint64_t jobs; /* no result depends on it */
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
    int states, visited; /* that it has seen, and that it has taken every step from */
    bool faulted;        /* an error ended some path, which hides what lies beyond it */
    bool unsure;  /* a deadlock may hang on values of unobserved data that it did not follow */
    bool stalled; /* it last stopped within one node */
    TickVerdict tick;
    uint64_t effort, bytes; /* that it has taken */
} Proof;

typedef struct Prover Prover;

/* The runner gathers the coverage, and counts the steps. limits.effort is not read. */
Prover *lurch_prover_new(Runner *runner, Findings *findings, ProofLimits limits);
/* Goes on until it has taken so much effort in all. After PROOF_OUT_OF_EFFORT it can resume. */
Proof lurch_prover_advance(Prover *prover, uint64_t effort);
/* Adds what it has seen to the findings, and releases it. That may still weaken its end. */
Proof lurch_prover_finish(Prover *prover);

/* All three, without the second look for deadlocks, which no requirement needs. */
Proof lurch_prove_requirements(Runner *runner, Findings *findings, ProofLimits limits);

#endif
