/* The done events that entering a <final> causes. */
#ifndef LOWER_EVENTS_DONE_H
#define LOWER_EVENTS_DONE_H

#include "lower/structure/instance.h"

/* Raises done.state for its parent, and for a <parallel> above whose regions have all ended. The
 * context is that of the <final>. */
void done_states_raise(Code *code, const Context *context);
/* Sends done.invoke to the chart that invoked this one. */
void done_invoke_send(Code *code, const Context *context);
/* A chart that the user named gives its <donedata> to the host, which only `lurch diff` sees. */
void done_data_output(Code *code, const Context *context);

#endif
