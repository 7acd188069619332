#include "walk/harvest.h"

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

static void sample_put(Message *message, Sample *sample) {
    int count = 0;
    for (int slot = 0; count < sample->count; slot++) {
        sample->owners[count] = sample->owners[slot];
        sample->hashes[count] = sample->hashes[slot];
        count += sample->hashes[slot] != 0;
    }
    PUT(message, &sample->halvings, 1);
    PUT(message, &count, 1);
    PUT(message, sample->hashes, count);
    PUT(message, sample->owners, count);
    memset(sample->hashes, 0, sizeof sample->hashes);
    sample->count = sample->halvings = 0;
}

static void sample_take(Message *message, Sample *into) {
    Sample *packed = NEW(Sample, 1);
    TAKE(message, &packed->halvings, 1);
    TAKE(message, &packed->count, 1);
    TAKE(message, packed->hashes, packed->count);
    TAKE(message, packed->owners, packed->count);
    lurch_sample_merge(into, packed);
    lurch_release(packed);
}

static void sightings_put(Message *message, Sightings *sightings) {
    lurch_sightings_sift(sightings);
    PUT(message, &sightings->count, 1);
    EACH (sighting, *sightings) {
        PUT(message, sighting, 1);
        PUT(message, sighting->path.items, sighting->path.count);
        lurch_release(sighting->path.items);
    }
    sightings->count = 0;
}

static void sightings_take(Message *message, Sightings *into) {
    int count;
    for (TAKE(message, &count, 1); count > 0; count--) {
        Sighting sighting;
        TAKE(message, &sighting, 1);
        Path *path = &sighting.path;
        *path = (Path){NEW(Pick, path->count), path->count, path->count};
        TAKE(message, path->items, path->count);
        PUSH(*into, sighting);
    }
}

void lurch_harvest_put(Message *message, Walker *walker) {
    Runner *runner = &walker->strider.runner;
    PUT(message, &walker->tally, 1);
    walker->tally = (Tally){0};
    PUT(message, runner->run.entered, runner->coverage);
    memset(runner->run.entered, 0, runner->coverage);
    sample_put(message, &walker->sample);
    sightings_put(message, &walker->sightings);
}

void lurch_harvest_take(Message *message, Walker *walker) {
    Runner *runner = &walker->strider.runner;
    Tally tally;
    TAKE(message, &tally, 1);
    lurch_tally_add(&walker->tally, tally);
    for (size_t i = 0; i < runner->coverage; i++)
        runner->run.entered[i] |= (uint8_t)message->items[message->count++];
    sample_take(message, &walker->sample);
    sightings_take(message, &walker->sightings);
}
