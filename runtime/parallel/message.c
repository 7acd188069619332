#include "parallel/message.h"

void lurch_message_put(Message *message, const void *bytes, size_t size) {
    while ((size_t)(message->capacity - message->count) < size)
        message->items = lurch_make_room(message->items, message->capacity, &message->capacity, 1);
    if (size)
        memcpy(message->items + message->count, bytes, size);
    message->count += (int)size;
}

void lurch_message_take(Message *message, void *bytes, size_t size) {
    memcpy(bytes, message->items + message->count, size);
    message->count += (int)size;
}

/* Moves the entries to the first slots, after which it is fit only to be merged or cleared. */
static void sample_pack(Sample *sample) {
    for (int slot = 0, count = 0; count < sample->count; slot++) {
        sample->owners[count] = sample->owners[slot];
        sample->hashes[count] = sample->hashes[slot];
        count += sample->hashes[slot] != 0;
    }
}

void lurch_message_put_results(Message *message, Results *results) {
    Sample *sample = &results->sample;
    sample_pack(sample);
    PUT(message, &results->counts, 1);
    PUT(message, results->coverage, results->coverage_size);
    PUT(message, &sample->halvings, 1);
    PUT(message, &sample->count, 1);
    PUT(message, sample->hashes, sample->count);
    PUT(message, sample->owners, sample->count);
    EACH (suspect, results->suspects) {
        PUT(message, suspect, 1);
        PUT(message, suspect->path.items, suspect->path.count);
    }
    lurch_results_clear(results);
}

void lurch_message_take_results(Message *message, Results *into) {
    Results *sent = NEW(Results, 1);
    Sample *sample = &sent->sample;
    sent->coverage = NEW(uint8_t, sent->coverage_size = into->coverage_size);
    TAKE(message, &sent->counts, 1);
    TAKE(message, sent->coverage, sent->coverage_size);
    TAKE(message, &sample->halvings, 1);
    TAKE(message, &sample->count, 1);
    TAKE(message, sample->hashes, sample->count);
    TAKE(message, sample->owners, sample->count);
    for (Suspect suspect; message->count < message->capacity;) {
        TAKE(message, &suspect, 1);
        Path *path = &suspect.path;
        *path = (Path){NEW(Pick, path->count), path->count, path->count};
        TAKE(message, path->items, path->count);
        PUSH(sent->suspects, suspect);
    }
    lurch_results_merge(into, sent);
    lurch_release(sent->suspects.items);
    lurch_release(sent->coverage);
    lurch_release(sent);
}
