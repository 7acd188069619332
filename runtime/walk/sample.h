/* The clumping estimate, in fixed memory. A sample holds the states whose hash is below a limit,
 * and that limit halves whenever the table fills (adaptive sampling). So its size, doubled once for
 * each halving, estimates the states seen. What it holds does not depend on the order of adding or
 * merging. */
#ifndef RUNTIME_SAMPLE_H
#define RUNTIME_SAMPLE_H

#include "support/support.h"

enum { SAMPLE_SLOTS = 1 << 15 };

/* A state's owner is the one plain path that saw it, numbered from OWNER_FIRST, or else: */
enum { OWNER_NONE, OWNER_MANY, OWNER_FIRST };

typedef struct {
    int halvings, count;
    uint64_t hashes[SAMPLE_SLOTS]; /* 0 is a free slot */
    uint32_t owners[SAMPLE_SLOTS];
} Sample;

static inline uint64_t lurch_sample_limit(const Sample *sample) {
    return UINT64_MAX >> sample->halvings;
}

void lurch_sample_add(Sample *sample, uint64_t hash, uint32_t owner);
/* The entries of `from` may lie in any slots. */
void lurch_sample_merge(Sample *into, const Sample *from);
/* Whether `fresh`, which samples at the same rate or a lower one, saw a state that `known` has not.
 */
bool lurch_sample_has_news(const Sample *known, const Sample *fresh);
void lurch_sample_clear(Sample *sample);

double lurch_sample_states(const Sample *sample);
/* A cautious estimate of the chance that one more plain path sees a new state. */
double lurch_sample_chance(const Sample *sample, uint64_t plain_paths);

#endif
