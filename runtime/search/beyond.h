/* A broken invariant ends its path, which keeps a search small where the invariant is all that
 * bounds a counter. But it must not hide another requirement. So a second proof, of bounded effort,
 * goes on past broken invariants, and only its findings about requirements are kept. */
#ifndef RUNTIME_BEYOND_H
#define RUNTIME_BEYOND_H

#include "search/search.h"

/* Does that if there is anything to learn, and then sets search->judgement. */
void lurch_look_beyond(Search *search, ProofLimits limits);

#endif
