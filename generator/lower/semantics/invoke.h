/* <invoke>: of a chart, which is a machine of its own, or of a service of the host. */
#ifndef LOWER_SEMANTICS_INVOKE_H
#define LOWER_SEMANTICS_INVOKE_H

#include "lower/events/event.h"

/* Starts those whose states were entered in this macrostep and are still active. */
void invocations_start(Code *code, Instance *instance);
void invocation_cancel(Code *code, Invocation *invocation);

/* What the chart's invocations do with an external event before the chart does: <finalize> and
 * autoforward. */
void invocations_handle_external(Code *code, Instance *instance, Event *event);
/* Whether some invocation forwards every event at present. */
Expr *invocations_forwarding(Instance *instance);

/* Cancels the chart's timers and empties its queues, as its end does. */
void instance_drop_events(Code *code, Instance *instance);
/* Puts an invoked chart back to how it was before it started. */
void instance_clear(Code *code, Instance *instance);
/* Completes that code. Call it after all else in the pass. */
void instance_complete_clearing(Instance *instance);

#endif
