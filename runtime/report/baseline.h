/* The findings of an earlier JSON report, which --baseline accepts. */
#ifndef RUNTIME_BASELINE_H
#define RUNTIME_BASELINE_H

#include "report/report.h"

typedef struct {
    const char *identity;
    bool error;
} Known;

typedef struct {
    const char *path;
    LIST(Known) known;
    bool has_chart; /* it has a report on this chart */
    bool has_error;
} Baseline;

/* Refuses a file that is no report. */
Baseline lurch_baseline_read(const char *path, const LurchModel *model);

/* Moves the entries that it holds to report->known. `fired` is for each transition. */
void lurch_baseline_apply(const Baseline *baseline, Report *report, const uint8_t *fired);

#endif
