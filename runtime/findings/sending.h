/* Draining the queues. A standalone checker holds this too, if its model has any. */
#ifndef RUNTIME_SENDING_H
#define RUNTIME_SENDING_H

#include "core/core.h"

/* What moves next when nothing comes from outside and no time passes, or -1. The machines take
 * events from their queues in turn, after the move `last` or -1, and then a due timer fires. */
int lurch_drain_move(const Runner *runner, int last);
/* The livelock if a machine keeps its own queue busy for ever, or else -1. */
int lurch_sends_for_ever(Lookahead *ahead, const LurchState *state);

#endif
