/* What ranks send each other, as bytes. Every rank runs the same executable, so structures travel
 * as they lie in memory. */
#ifndef RUNTIME_MESSAGE_H
#define RUNTIME_MESSAGE_H

#include "walk/harvest.h"

/* Its count is of the bytes that have been put, or else taken out of `capacity`. */
typedef LIST(char) Message;

void lurch_message_put(Message *message, const void *bytes, size_t size);
void lurch_message_take(Message *message, void *bytes, size_t size);
#define PUT(message, items, count) lurch_message_put(message, items, sizeof *(items) * (count))
#define TAKE(message, items, count) lurch_message_take(message, items, sizeof *(items) * (count))

/* A harvest must end its message. This empties it, and the next merges it into another. */
void lurch_message_put_harvest(Message *message, Harvest *harvest);
void lurch_message_take_harvest(Message *message, Harvest *into);

#endif
