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

/* A path, and for each choice whether it is a guess that makes no difference to what the path
 * shows. Such a guess has its usual value, so a trace can leave it out. NULL stands for none. */
typedef struct {
    Path path;
    const bool *idle;
} Pruned;
/* The same steps as the finding's, with the usual value for each guess that can have it. */
Pruned lurch_guesses_prune(Findings *findings, const Finding *finding);

/* Its notes are only about that claim, unless that is EVERY_CLAIM. It leaves the trial at the end
 * of the path. */
Trace lurch_trace_of(Trial *trial, Pruned pruned, int claim);
enum { EVERY_CLAIM = -2 };

/* Adds the warning of one of the model's faults that has no path. */
void lurch_draft_fault(Drafts *drafts, const Search *search, int fault);
/* Adds `unreached` and `vacuous`. */
void lurch_requirements_draft(Drafts *drafts, const Search *search, const Sliced *sliced);
/* Fills in report->requirements. It needs report->entries. */
void lurch_requirements_explain(Report *report, Search *search, const Sliced *sliced);

/* Words the finding that the path shows. It leaves the trial at the end of the path. */
Entry lurch_entry_of_path(Trial *trial, Cause cause, Pruned pruned);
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
