/* The causes found so far, each with the best path to it. */
#ifndef RUNTIME_FINDINGS_H
#define RUNTIME_FINDINGS_H

#include "findings/trial.h"

typedef struct {
    Cause cause;
    Path path;
    bool shortest; /* no other is shorter */
    uint64_t cost; /* see lurch_finding_cost */
} Finding;

typedef struct {
    const LurchModel *model;
    LIST(Finding) all;
    Numbers *buckets; /* of places in that list, by the hash of the cause */
    Trial trial;
    uint8_t *named;   /* for each of the chart's states, the kinds of deadlock that name it */
    bool *accepts;    /* for each `ignore`, whether some finding is its own */
    Cause idle_start; /* what lurch_starts_idle finds, or a cut; known from the first deadlock on */
    bool start_is_known;
    /* It matters at which step a walk meets a fault that it goes on from: an `ignore` may depend on
     * the state there, or the step may come before the walk's first guess. */
    bool by_step;
    bool runs_away; /* some finding is a livelock */
} Findings;

void lurch_findings_init(Findings *findings, const LurchModel *model);

/* Whether a path to this cause would tell anything new. A deadlock does not if others already name
 * each of its `active` states, which no other cause needs, unless it is the first of an `ignore`.
 * Threads may call it together. */
bool lurch_findings_want(const Findings *findings, Cause cause, const Numbers *active);
/* Keeps a copy of the path, unless a better one to the same cause is known. */
void lurch_findings_add(Findings *findings, Cause cause, Path path, bool shortest);
/* Does so if a trial confirms the path and the cause is wanted. False if it is not confirmed. */
bool lurch_findings_offer(Findings *findings, Cause cause, Path path, bool shortest,
                          uint64_t patience);

/* These work on a table such as Findings.named. */
void lurch_deadlock_name(uint8_t *named, Cause cause, Numbers active);
bool lurch_deadlock_is_named(const uint8_t *named, Cause cause, Numbers active);

/* A finding that breaks the claim, or its witness; or NULL. It is an ignored one only if it must.
 */
const Finding *lurch_findings_about(const Findings *findings, int claim);

/* Why a cause whose rule is an error counts only as a warning, or NULL. */
const char *lurch_findings_excuse(const Findings *findings, Cause cause);
bool lurch_findings_is_error(const Findings *findings, Cause cause);
bool lurch_findings_any_error(const Findings *findings);

/* A path that needs no guess is better than any that does. */
uint64_t lurch_finding_cost(const LurchModel *model, Cause cause, Path path);

#endif
