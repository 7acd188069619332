/* <invoke>. It starts either a chart, which is a machine of its own, or a service of the host. */
#ifndef LOWER_SEMANTICS_INVOKE_H
#define LOWER_SEMANTICS_INVOKE_H

#include "lower/events/event.h"

/* Starts the invocations whose states were entered in this macrostep and are still active. */
void invocations_start(Code *code, Instance *instance);
void invocation_cancel(Code *code, Invocation *invocation);

/* Runs <finalize> and autoforwards, as the main event loop does before it selects transitions for
 * an external event. */
void invocations_handle_external(Code *code, Instance *instance, Event *event);
/* Whether some invocation forwards every event at present. */
Expr *invocations_forwarding(Instance *instance);

/* Cancels the chart's timers and empties its queues, as its end does. */
void instance_drop_events(Code *code, Instance *instance);
/* Puts an invoked chart back to how it was before it started. */
void instance_clear(Code *code, Instance *instance);
/* Adds the resets of the chart's variables to the code that instance_clear calls. Call it last in
 * the pass, when they all exist. */
void instance_complete_clearing(Instance *instance);

#endif
