/* Event queues, and the list of timers. Each is an array of event numbers with a length. Entries
 * are kept at the front and unused room is cleared, so that equal queues are equal bytes. A queue
 * that no event enters has no variables. */
#ifndef LOWER_EVENTS_QUEUE_H
#define LOWER_EVENTS_QUEUE_H

#include "lower/events/event.h"

typedef struct {
    const char *name;
    Role role;
    int capacity;
    Events events; /* that it may hold */
    Slots columns; /* arrays beside the entries: column i holds value i of each payload's row */

    /* These last for one pass. */
    int pass;
    Variable *length, *entries;
    Variable *due;   /* only for timers: the time left to each */
    Variable *route; /* for timers under `latency`: 0, or the route of an event on its way */
} Queue;

Queue *queue_internal(Instance *instance);
Queue *queue_external(Instance *instance);
Queue *queue_of_timers(void);

Expr *queue_length(Queue *queue);
Expr *queue_is_empty(Queue *queue);
Expr *queue_entry(Queue *queue, Expr *index);
/* Whether some entry is this event. */
Expr *queue_holds(Queue *queue, const Event *event);

/* Notes that the queue may hold the event. */
void queue_admit(Queue *queue, Event *event);
/* Fills an entry that is clear. */
void queue_write(Code *code, Queue *queue, Expr *index, Event *event, Values row);
/* `overflow` is the fault for a full queue. */
void queue_append(Code *code, Queue *queue, Event *event, Values row, int overflow);
void queue_move(Code *code, Queue *queue, Expr *to, Expr *from);
/* With no index, clears the whole queue. */
void queue_clear(Code *code, Queue *queue, Expr *index);
void queue_remove(Code *code, Queue *queue, Expr *index);
/* Makes the entry the current event, and removes it. */
void queue_take(Code *code, Queue *queue, Expr *index);

#endif
