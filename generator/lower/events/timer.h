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

/* Lets time run to the first deadline, and makes that timer's event the current one. */
void timer_fire(Code *code);
/* Whether an input may arrive. It may not overtake a timer that has no time left. */
Expr *no_timer_is_due(void);
/* Sets Model.deadline, and adds the moves that let time pass without reaching it. A search needs
 * those only `for_inputs`, which may arrive between deadlines. */
void waits_lower(bool for_inputs);

#endif
