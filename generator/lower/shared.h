/* Code about a state that is lowered once in a pass, and called from wherever it is needed. */
#ifndef LOWER_SHARED_H
#define LOWER_SHARED_H

#include "lower/instance.h"

typedef void StateLowering(Code *code, Instance *instance, const State *state);

/* `what` and the state's id name the procedure. */
void shared_call(Code *code, const char *what, Instance *instance, const State *state,
                 StateLowering *build);

#endif
