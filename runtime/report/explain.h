/* Turns what a search found into the findings that a report lists. */
#ifndef RUNTIME_EXPLAIN_H
#define RUNTIME_EXPLAIN_H

#include "search.h"

/* Adds the findings that have no path, words them all, drops those that are ignored or that follow
 * from others, and puts errors first. */
void lurch_explain(Search *search);

#endif
