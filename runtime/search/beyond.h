/* A broken invariant ends its path, which keeps a search small where the invariant is all that
 * bounds a counter. But it must not hide another requirement. So a second proof, of bounded effort,
 * goes on past broken invariants, and only its findings about requirements are kept. */
#ifndef RUNTIME_BEYOND_H
#define RUNTIME_BEYOND_H

#include "search/search.h"

/* The same model, but its steps go on past a broken invariant. */
const LurchModel *lurch_lenient_model(const LurchModel *strict);

/* Does that if there is anything to learn, and then sets search->judgement. */
void lurch_look_beyond(Search *search, ProofLimits limits);

#endif
