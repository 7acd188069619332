/* What a checker has to say, as plain data, and the two ways to write that: as text for people and
 * as JSON for programs. Nothing here runs the model. docs/formats.md describes each field. */
#ifndef RUNTIME_REPORT_H
#define RUNTIME_REPORT_H

#include "support/support.h"

typedef struct {
    const char *name, *value;
} Change;

typedef struct {
    const char *label;
    double milliseconds;   /* at its end */
    Numbers fired, active; /* transitions, and atomic states */
    LIST(Change) changes;
    Strings effects; /* its sends and calls, in order */
    Strings choices, notes;
    bool starts_lap;
} Step;

/* A path in the chart's own names: step by step for people, and as lines for a replay. */
typedef struct {
    LIST(Step) steps; /* the first is the start */
    Strings lines, assumed;
    bool has_idle_guesses; /* which make no difference to it, and are left out */
    bool times_out;        /* the span or the deadline of its requirement ends in it */
} Trace;

typedef struct {
    LurchRule rule;
    bool error;
    LurchPlace at;
    const char *message, *hint;
    const char *excuse; /* why it is only a warning, or NULL */
    Numbers states;
    Numbers follows; /* states that are dead because of it */
    Trace trace;
    int breaks; /* 1 more than the claim that it is about, or 0 */
} Entry;

/* A finding that an `ignore` accepts. It need not have a trace. */
typedef struct {
    Entry entry;
    const LurchIgnore *by;
    bool elsewhere; /* it lies outside the state that is named, which was merely active */
} Accepted;

typedef enum { STATUS_OPEN, STATUS_PROVED, STATUS_BROKEN, STATUS_VACUOUS } Status;

/* What a slice kept, and how far its proof came. */
typedef struct {
    Strings regions, data, timers;
    double tick; /* in milliseconds, or 0 if it has no waits */
    uint64_t states;
    bool complete;
} SliceSummary;

typedef struct {
    const char *label, *text;
    LurchPlace at;
    Status status;
    const char *reason;        /* why it is open, or NULL */
    Trace witness;             /* of a `reachable`; it may have no steps */
    const SliceSummary *slice; /* NULL if none was tried */
    int claim;
} Requirement;

typedef enum { VERDICT_OPEN, VERDICT_SATURATED, VERDICT_COMPLETE } Verdict;

typedef struct {
    uint64_t paths, steps;
    double states, chance;
} CurvePoint;
typedef LIST(CurvePoint) Curve;
typedef LIST(LurchRemark) Remarks;

typedef struct {
    const LurchModel *model;
    LIST(Entry) entries; /* the findings, errors first */
    int errors;
    LIST(Accepted) accepted; /* in the order of the settings */
    const char *baseline;    /* its path, or NULL */
    LIST(Entry) known;       /* the findings that the baseline accepts */
    int not_found_again;     /* of the baseline's findings */
    bool baseline_has_chart;
    LIST(Requirement) requirements;
    bool is_replay;
    Trace replayed;

    Verdict verdict;
    bool exact, interrupted;
    Strings summary; /* the verdict in plain words, and what to do about it */
    Strings growing;
    Remarks cuts;
    Curve curve;
    const uint8_t *entered, *fired; /* for each of the chart's states, and transitions */

    double states, chance, seconds;
    uint64_t paths, plain_paths, lane_paths, depth, steps, transitions;
    const char *why_not_lanes; /* NULL if they ran */
    uint64_t seed, jobs, ranks;
    bool strict;
    const char *require; /* or NULL */
} Report;

/* A `quiet` one has only the findings and the last line. */
void lurch_report_text(const Report *report, bool quiet, FILE *out);
/* Writes the file whole or not at all; "-" is standard output. Returns 0, or else an errno. */
int lurch_report_json(const Report *report, const char *name);

/* As a settings file has it. */
static inline const char *lurch_ignore_text(const LurchIgnore *ignore) {
    return lurch_format("ignore %s %s%s%s", ignore->rule, ignore->state_name,
                        ignore->event ? " " : "", ignore->event ? ignore->event : "");
}

static inline const char *lurch_verdict_name(Verdict verdict) {
    static const char *const names[] = {"open", "saturated", "complete"};
    return names[verdict];
}

static inline const char *lurch_status_name(Status status) {
    static const char *const names[] = {"open", "proved", "broken", "vacuous"};
    return names[status];
}

#endif
