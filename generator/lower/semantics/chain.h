/* A shortcut for the passes, through chains of variables that are assigned from one another. */
#ifndef LOWER_SEMANTICS_CHAIN_H
#define LOWER_SEMANTICS_CHAIN_H

#include "data/scope.h"

/* Notes the assignments of a block, given the scope at its end. */
void chains_note(const Scope *scope, Block block);
/* Carries what this pass has learned along the chains. It adds to the model, so call it only after
 * a pass whose model is dropped. */
void chains_follow(void);

#endif
