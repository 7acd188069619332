#include "search/message.h"

void lurch_message_put(Message *message, const void *bytes, size_t size) {
    while ((size_t)(message->capacity - message->count) < size)
        message->items = lurch_grow(message->items, &message->capacity, 1);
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

void lurch_message_put_harvest(Message *message, Harvest *harvest) {
    Sample *sample = &harvest->sample;
    sample_pack(sample);
    PUT(message, &harvest->tally, 1);
    PUT(message, harvest->coverage, harvest->coverage_size);
    PUT(message, &sample->halvings, 1);
    PUT(message, &sample->count, 1);
    PUT(message, sample->hashes, sample->count);
    PUT(message, sample->owners, sample->count);
    EACH (sighting, harvest->sightings) {
        PUT(message, sighting, 1);
        PUT(message, sighting->path.items, sighting->path.count);
    }
    lurch_harvest_clear(harvest);
}

void lurch_message_take_harvest(Message *message, Harvest *into) {
    Harvest *sent = NEW(Harvest, 1);
    Sample *sample = &sent->sample;
    sent->coverage = NEW(uint8_t, sent->coverage_size = into->coverage_size);
    TAKE(message, &sent->tally, 1);
    TAKE(message, sent->coverage, sent->coverage_size);
    TAKE(message, &sample->halvings, 1);
    TAKE(message, &sample->count, 1);
    TAKE(message, sample->hashes, sample->count);
    TAKE(message, sample->owners, sample->count);
    for (Sighting sighting; message->count < message->capacity;) {
        TAKE(message, &sighting, 1);
        Path *path = &sighting.path;
        *path = (Path){NEW(Pick, path->count), path->count, path->count};
        TAKE(message, path->items, path->count);
        PUSH(sent->sightings, sighting);
    }
    lurch_harvest_merge(into, sent);
    lurch_release(sent->sightings.items);
    lurch_release(sent->coverage);
    lurch_release(sent);
}
