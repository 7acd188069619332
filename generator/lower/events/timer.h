/* Delayed events, and virtual time. */
#ifndef LOWER_EVENTS_TIMER_H
#define LOWER_EVENTS_TIMER_H

#include "lower/events/delay.h"
#include "lower/events/queue.h"

/* The pending timers, the time left to one of them, and the passing of some time for them all. */
Queue *timers_list(void);
Expr *time_left(Expr *index);
void time_pass(Code *code, Expr *amount);

/* Adds an entry to the list, and returns its index. */
Expr *timer_add(Code *code, Location at, Event *event, Values row, Expr *delay);
/* Removes the earliest entry for the event. */
void timer_cancel_first(Code *code, Event *event);
Expr *first_timer_ranks_below(TimerRank rank);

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
/* A timer is due if it has no time left. A deadline that has been reached is not, since what comes
 * at that instant is still in time. */
Expr *no_timer_is_due(void);
/* Sets Model.deadline and Model.clock, and adds the moves that let time pass short of a deadline,
 * where the queues are `quiet`. A search needs those only `for_inputs`, which may arrive then. */
void waits_lower(Expr *quiet, bool for_inputs);
/* Adds the move that fires the first timer, where it is `in_turn`. */
void timer_move_push(Expr *in_turn, Code body);

#endif
