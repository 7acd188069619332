/* What walks gather. Merging results in any order gives what one walker alone would have. */
#ifndef RUNTIME_RESULTS_H
#define RUNTIME_RESULTS_H

#include "findings/cause.h"
#include "walk/sample.h"

/* A path that seems to show a cause which is not yet known. */
typedef struct {
    uint64_t number;
    int order; /* within the path */
    Cause cause;
    Path path;
} Suspect;
typedef LIST(Suspect) Suspects;

typedef struct {
    uint64_t paths, plain_paths, steps, transitions;
    uint64_t effort; /* all the work, which is what a budget counts */
} Counts;

typedef struct {
    Counts counts;
    uint8_t *coverage; /* as in a LurchRun */
    size_t coverage_size;
    Suspects suspects;
    Sample sample;
} Results;

/* They share the runner's coverage, and must be all zeros before. */
void lurch_results_init(Results *results, const Runner *runner);
/* Empties `from`. The suspects are left in the order of their paths. */
void lurch_results_merge(Results *into, Results *from);
void lurch_results_clear(Results *results);

void lurch_counts_add(Counts *sum, Counts more);
/* Whether the list has room for the cause, and does not hold it yet. */
bool lurch_suspects_lack(Suspects suspects, Cause cause);

#endif
