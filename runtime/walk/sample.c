#include "walk/sample.h"

#include <math.h>

enum { MOST_SAMPLED = SAMPLE_SLOTS / 4 * 3 };

/* Where the hash is, or would go. */
static size_t slot_of(const Sample *sample, uint64_t hash) {
    size_t slot = hash % SAMPLE_SLOTS;
    while (sample->hashes[slot] && sample->hashes[slot] != hash)
        slot = (slot + 1) % SAMPLE_SLOTS;
    return slot;
}

static void insert(Sample *sample, uint64_t hash, uint32_t owner) {
    size_t slot = slot_of(sample, hash);
    uint32_t *known = &sample->owners[slot];
    if (!sample->hashes[slot]) {
        sample->hashes[slot] = hash;
        sample->count++;
        *known = owner;
    } else if (*known != OWNER_MANY && *known != owner && owner != OWNER_NONE) {
        *known = *known == OWNER_NONE ? owner : OWNER_MANY;
    }
}

/* Going round from a free slot, each entry that stays moves only into slots already passed. */
static void halve(Sample *sample) {
    sample->halvings++;
    size_t start = 0;
    while (sample->hashes[start])
        start++;
    for (size_t i = 1; i < SAMPLE_SLOTS; i++) {
        size_t slot = (start + i) % SAMPLE_SLOTS;
        uint64_t hash = sample->hashes[slot];
        sample->hashes[slot] = 0;
        sample->count -= hash != 0;
        if (hash && hash < lurch_sample_limit(sample))
            insert(sample, hash, sample->owners[slot]);
    }
}

void lurch_sample_add(Sample *sample, uint64_t hash, uint32_t owner) {
    if (hash < lurch_sample_limit(sample))
        insert(sample, hash ? hash : 1, owner);
    while (sample->count > MOST_SAMPLED)
        halve(sample);
}

void lurch_sample_merge(Sample *into, const Sample *from) {
    while (into->halvings < from->halvings)
        halve(into);
    /* Adding in the order of the slots would pile the entries up in one long run. */
    for (size_t i = 0, left = from->count; left > 0; i++) {
        size_t slot = i * 20251 % SAMPLE_SLOTS;
        if (from->hashes[slot]) {
            lurch_sample_add(into, from->hashes[slot], from->owners[slot]);
            left--;
        }
    }
}

bool lurch_sample_has_news(const Sample *known, const Sample *fresh) {
    for (size_t slot = 0; slot < SAMPLE_SLOTS; slot++)
        if (fresh->hashes[slot] && !known->hashes[slot_of(known, fresh->hashes[slot])])
            return true;
    return fresh->halvings > known->halvings;
}

void lurch_sample_clear(Sample *sample) {
    if (sample->count > 0)
        memset(sample->hashes, 0, sizeof sample->hashes);
    sample->count = sample->halvings = 0;
}

double lurch_sample_states(const Sample *sample) {
    return ldexp(sample->count, sample->halvings);
}

/* By hashing and not by sorting, as every other thread and rank waits for this after each round. */
static int count_owners(const Sample *sample) {
    uint32_t *seen = NEW(uint32_t, SAMPLE_SLOTS);
    int count = 0;
    for (size_t slot = 0; slot < SAMPLE_SLOTS; slot++) {
        uint32_t owner = sample->owners[slot];
        if (!sample->hashes[slot] || owner < OWNER_FIRST)
            continue;
        size_t place = lurch_mix(owner) % SAMPLE_SLOTS;
        while (seen[place] && seen[place] != owner)
            place = (place + 1) % SAMPLE_SLOTS;
        count += !seen[place];
        seen[place] = owner;
    }
    lurch_release(seen);
    return count;
}

/* Good-Turing, by path: a new path is as likely to see something new as an old one was to be the
 * only one to see something. The count is raised to an upper bound, and scaled by the rate. */
double lurch_sample_chance(const Sample *sample, uint64_t plain_paths) {
    int alone = count_owners(sample);
    double bound = ldexp(alone + 2 * sqrt(alone) + 3, sample->halvings);
    return bound < (double)plain_paths ? bound / (double)plain_paths : 1;
}
