/* The reports: text for people, and JSON for programs. docs/formats.md describes both. */
#ifndef RUNTIME_REPORT_H
#define RUNTIME_REPORT_H

#include "search.h"

void lurch_report_text(const Search *search, FILE *out);
/* Writes the file whole or not at all; "-" is standard output. False after saying why not. */
bool lurch_report_json(const Search *search, const char *name);

const char *lurch_verdict_name(Verdict verdict);
/* The verdict in plain words, and what to do about it: a few sentences. */
Strings lurch_verdict_words(const Search *search);

/* The model's reason, with its place; and that or the search's own, if no batch ran. */
const char *lurch_lanes_obstacle(const LurchModel *model);
const char *lurch_why_not_lanes(const Search *search);

#endif
