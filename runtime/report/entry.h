/* A finding as a report gives it. */
#ifndef RUNTIME_ENTRY_H
#define RUNTIME_ENTRY_H

#include "core/findings.h"
#include "report/story.h"

typedef struct {
    Cause cause;
    const Finding *found; /* NULL if it has no path */
    bool error;
    LurchPlace at;
    const char *message, *hint;
    const char *excuse; /* why it is only a warning, or NULL */
    Numbers states;
    Numbers follows; /* states that are dead because of it */
    Story story;
} Entry;
typedef LIST(Entry) Entries;

/* Words a finding. It leaves the findings' trial at the end of the path. */
Entry lurch_entry_of_finding(Findings *findings, const Finding *finding);
/* Words a fault of the model that needs no search. */
Entry lurch_entry_of_fault(const Findings *findings, int fault);

#endif
