/* What ranks send each other, as bytes. Every rank runs the same executable, so structures travel
 * as they lie in memory. */
#ifndef RUNTIME_MESSAGE_H
#define RUNTIME_MESSAGE_H

#include "walk/results.h"

/* Its count is of the bytes that have been put, or else taken out of `capacity`. */
typedef LIST(char) Message;

void lurch_message_put(Message *message, const void *bytes, size_t size);
void lurch_message_take(Message *message, void *bytes, size_t size);
#define PUT(message, items, count) lurch_message_put(message, items, sizeof *(items) * (count))
#define TAKE(message, items, count) lurch_message_take(message, items, sizeof *(items) * (count))

/* Results must come last in their message. Putting empties them, and taking merges them. */
void lurch_message_put_results(Message *message, Results *results);
void lurch_message_take_results(Message *message, Results *into);

#endif
