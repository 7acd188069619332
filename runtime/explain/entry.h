/* The parts of lurch_explain that have files of their own. */
#ifndef RUNTIME_ENTRY_H
#define RUNTIME_ENTRY_H

#include "explain/explain.h"

/* An entry of the report, with what is needed to sort and sift it. */
typedef struct {
    Cause cause;
    const Finding *found; /* NULL if it has no path */
    Entry entry;
} Draft;
typedef LIST(Draft) Drafts;

/* Its notes are only about that claim, unless that is EVERY_CLAIM. It leaves the trial at the end
 * of the path. */
Trace lurch_trace_of(Trial *trial, Path path, int claim);
enum { EVERY_CLAIM = -2 };

/* Adds the warning of one of the model's faults that has no path. */
void lurch_draft_fault(Drafts *drafts, const Search *search, int fault);
/* Adds `unreached` and `vacuous`. */
void lurch_requirements_draft(Drafts *drafts, const Search *search, const Sliced *sliced);
/* Fills in report->requirements. It needs report->entries. */
void lurch_requirements_explain(Report *report, Search *search, const Sliced *sliced);

/* Words a finding. It leaves the findings' trial at the end of the path. */
Entry lurch_entry_of_finding(Findings *findings, const Finding *finding);
/* Words one of the model's own faults. */
Entry lurch_entry_of_fault(const LurchModel *model, int fault);

/* Adds the states that are never entered and the transitions that never fire. Unless the runner's
 * coverage is `proved` to be all there is, with nothing merely `sampled`, only a transition that
 * another is certain to beat is dead. Marks the ignores that name a state which is folded into
 * another finding. */
void lurch_dead_parts(Drafts *drafts, const Runner *runner, bool proved, bool sampled,
                      bool *used_ignores);

/* Adds the lines that say why there is no proof, and how to get one. */
void lurch_proof_advise(Strings *words, const Search *search, bool interrupted);
/* The variables that keep growing, or if none does, those that vary. */
Strings lurch_growing_names(const Search *search);
/* Fills in all that the report says of the search itself. It needs report->errors. */
void lurch_verdict_explain(Report *report, const Search *search);

#endif
