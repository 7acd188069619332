/* The methods of data/callback.h in a setting, which must be one expression with no code. */
#ifndef DATA_UNROLL_H
#define DATA_UNROLL_H

#include "data/callback.h"

/* The callback must be written in the call. Past a limit, this notes a mistake of the user's. */
Value traversal_unroll(Scope *scope, const Traversal *traversal);

#endif
