/* What a walker gathers in a round, as bytes. Every rank runs the same executable, so structures
 * travel as they lie in memory. */
#ifndef RUNTIME_HARVEST_H
#define RUNTIME_HARVEST_H

#include "walk/path.h"

/* Its count is of the bytes that have been put, or else taken. */
typedef LIST(char) Message;

void lurch_message_put(Message *message, const void *bytes, size_t size);
void lurch_message_take(Message *message, void *bytes, size_t size);
#define PUT(message, items, count) lurch_message_put(message, items, sizeof *(items) * (count))
#define TAKE(message, items, count) lurch_message_take(message, items, sizeof *(items) * (count))

/* Moves the walker's tally, coverage, sample and sightings into the message. */
void lurch_harvest_put(Message *message, Walker *walker);
/* Adds them to another's. */
void lurch_harvest_take(Message *message, Walker *walker);

#endif
