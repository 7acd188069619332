/* From charts and settings to the model. All of SCXML's meaning is spent in this stage. */
#ifndef LOWER_LOWER_H
#define LOWER_LOWER_H

#include "model/model.h"
#include "read/chart.h"
#include "read/settings.h"
#include "read/trace.h"

/* With a trace, the model has a move whose `line` is the text of each TRACE_EVENT in it; the trace
 * is otherwise NULL. Fails on a setting that does not fit the charts. */
Model *lower(Charts named, const Settings *settings, const Trace *trace);

#endif
