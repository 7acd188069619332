/* From charts and settings to the model. All of SCXML's meaning is spent in this stage.
 *
 * structure/ has what a chart is, events/ how events are made and travel, and semantics/ what
 * happens in a step. Each folder includes only those before it. */
#ifndef LOWER_LOWER_H
#define LOWER_LOWER_H

#include "model/model.h"
#include "read/chart.h"
#include "read/settings.h"
#include "read/trace.h"

/* With a trace, the model has a move whose `line` is the text of each TRACE_EVENT in it; the trace
 * is otherwise NULL. Fails on a setting that does not fit the charts. */
Model *lower(Charts named, const Settings *settings, const Trace *trace);

/* The parts of `lower`, for testing the passes themselves. */

void lowering_begin(Charts named, const Settings *settings, const Trace *trace);
/* Builds the whole model once, from what is known so far. */
void lowering_pass(void);
/* Runs passes until there is nothing left to learn. Fails if that takes more than `most_passes`. */
void lowering_converge(int most_passes);
/* Completes the model of the last pass. It is valid until another pass begins. */
Model *lowering_finish(void);

#endif
