/* The causes found so far, each with the best path to it. */
#ifndef RUNTIME_FINDINGS_H
#define RUNTIME_FINDINGS_H

#include "core/story.h"
#include "core/trial.h"

typedef struct {
    Cause cause;
    Path path;
    bool traced;   /* it has a path, though that may be empty */
    bool shortest; /* no other is shorter */
    uint64_t cost;

    /* Filled in for the report. */
    bool error;
    LurchPlace at;
    const char *message, *hint;
    const char *excuse; /* why it is only a warning, or NULL */
    Numbers states;
    Numbers follows; /* states that are dead because of it */
    Story story;
} Finding;

typedef struct {
    const LurchModel *model;
    LIST(Finding) all;
    Trial trial;
    uint8_t *named;  /* for each of the chart's states, the kinds of deadlock that name it */
    bool idle_start; /* the first stable state is a deadlock in which transitions fire */
} Findings;

void lurch_findings_init(Findings *findings, const LurchModel *model);

/* Whether a path to this cause would tell anything new. A deadlock does not if others already name
 * each of its states. Threads may call it together. */
bool lurch_findings_want(const Findings *findings, Cause cause, const LurchState *state);
/* Keeps a copy of the path, unless a better one to the same cause is known. */
void lurch_findings_add(Findings *findings, Cause cause, Path path, bool shortest);
/* Does so if a trial confirms the path and the cause is wanted. False if it is not confirmed. */
bool lurch_findings_offer(Findings *findings, Cause cause, Path path, bool shortest);
/* Notes the states of a deadlock as named. */
void lurch_findings_name(Findings *findings, Cause cause, const LurchState *state);
bool lurch_findings_all_named(const Findings *findings, Cause cause, const LurchState *state);

/* Why a cause whose rule is an error counts only as a warning, or NULL. */
const char *lurch_findings_excuse(const Findings *findings, Cause cause);
bool lurch_findings_is_error(const Findings *findings, Cause cause);
bool lurch_findings_any_error(const Findings *findings);

#endif
