/* What a checker says of its search: as text for people, and as JSON for programs. docs/formats.md
 * describes both. */
#ifndef RUNTIME_REPORT_H
#define RUNTIME_REPORT_H

#include "report/entry.h"
#include "search/search.h"

typedef struct {
    const Search *search;
    Entries entries;
    bool failed; /* one of them is an error */
    Story replayed;
} Report;

/* Words the findings, adds those that have no path, drops those that are ignored or that follow
 * from others, and puts errors first. */
Report lurch_report_make(Search *search);

void lurch_report_text(const Report *report, FILE *out);
/* Writes the file whole or not at all; "-" is standard output. False after saying why not. */
bool lurch_report_json(const Report *report, const char *name);

const char *lurch_verdict_name(Verdict verdict);
/* The verdict in plain words, and what to do about it: a few sentences. */
Strings lurch_verdict_words(const Report *report);

/* The model's reason, with its place; and that or the search's own, if no batch ran. */
const char *lurch_lanes_obstacle(const LurchModel *model);
const char *lurch_why_not_lanes(const Search *search);

#endif
