/* One run of a checker, as its JSON report tells it. Every string is valid UTF-8. */
#ifndef CONVERT_RUN_H
#define CONVERT_RUN_H

#include "model/model.h"

/* Of a longer trace, only the last steps are kept, since the fault is at the end. */
enum { RUN_MOST_STEPS = 1000 };

typedef struct {
    const char *name, *value;
} RunValue;

typedef struct {
    int number; /* 0 for the start */
    const char *label;
    double milliseconds;
    bool starts_lap;        /* the cycle of a lasso-shaped trace starts here */
    Numbers fired, active;  /* transitions, and atomic states */
    LIST(RunValue) changed; /* in the first step that is kept, every value */
    Names effects;          /* what it sent and called, in order */
    Names notes;
} RunStep;

/* A run of the chart that shows a finding, or that meets a `reachable` requirement. */
typedef struct {
    LIST(RunStep) steps;
    int lap_start; /* the number of the first step of its lap, or 0 */
    Names remarks; /* sentences: what it assumes, why it is only a warning, the hint */
    Names lines;   /* for `lurch replay` */
} RunTrace;

typedef struct {
    const char *rule, *message;
    bool error;
    Location at;
    Numbers states;
    int requirement;         /* that it is about, or NONE */
    RunTrace trace;          /* it has no steps if no one run shows the finding */
    const char *accepted_by; /* the text of an `ignore`, or "baseline"; NULL if it counts */
    bool in_baseline;
} RunFinding;

typedef LIST(RunFinding) RunFindings;

typedef enum { STATUS_BROKEN, STATUS_OPEN, STATUS_VACUOUS, STATUS_PROVED, STATUS_COUNT } RunStatus;

/* As the JSON report spells them. */
extern const char *const STATUS_NAMES[STATUS_COUNT];

/* What the slice of a requirement kept, and how far its proof came. */
typedef struct {
    Names regions, data, timers;
    double tick, states;
    bool complete;
} RunSlice;

typedef struct {
    const char *label, *text; /* the label may be NULL */
    Location at;
    RunStatus status;
    const char *reason;    /* why it is open, or broken with no finding; or NULL */
    Numbers findings;      /* that are about it */
    RunTrace witness;      /* it has steps only for a `reachable` that is proved */
    const RunSlice *slice; /* NULL if none was tried */
} RunRequirement;

typedef struct {
    double steps, states;
} RunPoint;

typedef struct {
    const char *version;
    /* Only what describes the charts is filled in: the name, states, transitions and remarks. */
    Model model;
    bool *entered, *fired;
    RunFindings findings, accepted;
    LIST(RunRequirement) requirements;
    bool lists_requirements; /* false for a report of a release that gave them no status */
    bool lists_accepted, lists_arguments; /* false for a report of an earlier release */

    const char *verdict, *required; /* `required` is NULL without --require */
    bool exact, strict, interrupted, replay, has_baseline;
    Names summary;
    Remarks cut; /* the bounds that cut a path short */
    LIST(RunPoint) curve;
    double states, paths, steps, seconds;
    const char *seed;
} Run;

/* `name` is the file's, for messages. Fails if the JSON is not a report, or has a newer format. */
Run *run_parse(const char *name, Text json);
/* Its two halves, for a report that holds many runs. */
struct json_t *report_load(const char *name, Text json);
Run *run_of_json(const char *name, struct json_t *root);

/* The exit status that the check had. */
int run_status(const Run *run);
/* Whether the verdict is weaker than --require asked for. */
bool run_is_unmet(const Run *run);
int errors_count(const Run *run);
RunFindings findings_and_accepted(const Run *run);

/* A state's id, after its chart's name in a system of several. `chart` may be NULL. */
const char *state_name_qualified(const char *chart, const char *id);

/* Whether this finding alone would make the exit status 1. */
bool finding_fails(const Run *run, const RunFinding *finding);

/* That of its requirement, or NULL. */
const char *finding_label(const Run *run, const RunFinding *finding);

int requirements_count(const Run *run, RunStatus status);

/* False for a setting that was given as a flag, whose location has the flag's name for a path. */
bool location_is_file(Location at);

/* From now on, what Jansson makes lasts until the command ends. */
void json_use_arena(void);

#endif
