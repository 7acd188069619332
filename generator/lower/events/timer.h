/* Delayed events, and virtual time. */
#ifndef LOWER_EVENTS_TIMER_H
#define LOWER_EVENTS_TIMER_H

#include "lower/events/event.h"

/* Converts a delay to the model's units of time. Every delay that the chart can have must pass
 * through here or through delay_note_multiples, since the delays decide the default tick. */
int64_t delay_in_units(double milliseconds);
/* Notes that a delay may be any multiple of `unit`, up to `longest`. */
void delay_note_multiples(int64_t unit, int64_t longest);
/* The shortest and the longest delay that are known. */
void delays_span(int64_t *shortest, int64_t *longest);

/* `send` is the <send> that arms it. */
void timer_arm(const Scope *scope, const Action *send, Event *event, Values row, Expr *delay);
/* Cancels the chart's timers that have this id. */
void timers_cancel(Code *code, Instance *instance, const char *send_id);
void timers_cancel_all(Code *code, Instance *instance);

/* Under `latency`, lets an event take some time on its way from one chart to another. `at_once`
 * puts it in the recipient's queue, for when it takes none. */
void timer_carry(Code *code, Event *event, Values row, Code at_once);

/* Whether more than one chart has timers, so that their order can be a race. */
bool timers_can_race(void);
/* Lets time run to the first deadline, and makes the event of a timer that is then due the current
 * one. Returns whether that was on its way under `latency`, and so has arrived. */
Expr *timer_fire(Code *code);
/* A timer is due if it has no time left. */
Expr *no_timer_is_due(void);
/* Sets Model.deadline and Model.clock, and adds the moves that let time pass short of a deadline,
 * where the queues are `quiet`. A search needs those only `for_inputs`, which may arrive then. */
void waits_lower(Expr *quiet, bool for_inputs);

#endif
