/* What a JSON report holds: one run, or from `lurch check --each`, one for each chart. */
#ifndef CONVERT_BATCH_H
#define CONVERT_BATCH_H

#include "convert/run.h"

/* A chart that gave no report. */
typedef struct {
    const char *chart, *message;
    Location at;   /* of the mistake in it; or else the chart, with no line */
    int status;    /* that a check of it alone would have had */
    bool accepted; /* the baseline holds the same refusal */
} Unchecked;

typedef struct {
    LIST(const Run *) runs;
    LIST(Unchecked) unchecked;
    bool is_each;
} Batch;

/* Fails as run_parse does. */
Batch batch_parse(const char *name, Text json);
/* The JSON report of --each. `reports` has that of each run. */
Text batch_write(const Batch *batch, Names reports);

/* Why a chart was not checked, from what its check wrote to standard error. */
Unchecked unchecked_make(const char *chart, int status, const char *errors);
/* Whether the batch holds a refusal of the same chart, for the same mistake. */
bool batch_holds_refusal(const Batch *batch, const Unchecked *refusal);

/* Its exit status: the gravest of its charts'. */
int batch_status(const Batch *batch);
/* How many charts passed, failed and were not checked, and what was found, on one line. */
const char *batch_summary(const Batch *batch);

#endif
