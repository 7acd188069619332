/* Alarms: timers that measure time for a setting. They share the list of the charts' timers, so
 * that waits, ticks and traces treat all deadlines alike. No chart can see one. */
#ifndef LOWER_EVENTS_ALARM_H
#define LOWER_EVENTS_ALARM_H

#include "lower/events/event.h"
#include "read/claim.h"

typedef struct {
    Event *event;
    int64_t delay;
    Code expiry; /* its owner fills this in, before the moves are lowered */
} Alarm;

/* An alarm for this pass. `name` is its name in traces, and with `at` tells it from the others. */
Alarm *alarm_new(const char *name, Location at, TimerRank rank, TimeLimit limit);
void alarm_arm(Code *code, const Alarm *alarm);
/* Cancels the earliest of its entries, of which there must be one. */
void alarm_cancel(Code *code, const Alarm *alarm);

/* Runs the expiry of the current event, if that is an alarm. */
void alarms_expire(Code *code);
/* How many are pending. */
Expr *alarms_pending(void);

/* An alarm of no length can fire again and again while a chart's timer gets no nearer. These two
 * keep such a lap from counting as one in which time passes. Each move of the clock must begin with
 * the first. */
void alarms_note_time(Code *code);
void alarms_promise_time(Expr *timer_runs);

#endif
