/* What makes a search stop early, and what shows that it is still going. */
#ifndef RUNTIME_CLOCK_H
#define RUNTIME_CLOCK_H

#include <stdbool.h>

double lurch_now(void);
/* SIGINT and SIGTERM then interrupt, and a write that fails returns an error. */
void lurch_catch_signals(void);
bool lurch_interrupted(void);
/* Whether a signal has come, or the deadline has passed. A deadline of 0 is none. */
bool lurch_must_stop(double deadline);
/* Replaces the progress line, if standard error is a terminal. "" clears it. */
void lurch_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
