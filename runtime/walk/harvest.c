#include "walk/harvest.h"

/* The most kinds of deadlock, or of sink, that one round takes up. */
enum { ROUND_DEADLOCKS = 32 };

bool lurch_sightings_lack(Sightings sightings, Cause cause) {
    int alike = 0;
    EACH (sighting, sightings) {
        if (lurch_cause_same(sighting->cause, cause) && sighting->cause.guessed == cause.guessed)
            return false;
        alike += sighting->cause.rule == cause.rule && sighting->cause.guessed == cause.guessed;
    }
    return !lurch_cause_is_deadlock(cause) || alike < ROUND_DEADLOCKS;
}

static int compare_sightings(const void *a, const void *b) {
    const Sighting *left = a, *right = b;
    return left->number != right->number ? ORDER(left->number, right->number)
                                         : left->order - right->order;
}

static void sightings_sift(Sightings *sightings) {
    Sightings kept = {sightings->items, 0, sightings->capacity};
    SORT(*sightings, compare_sightings);
    EACH (sighting, *sightings) {
        if (lurch_sightings_lack(kept, sighting->cause))
            kept.items[kept.count++] = *sighting;
        else
            lurch_release(sighting->path.items);
    }
    *sightings = kept;
}

void lurch_tally_add(Tally *sum, Tally more) {
    sum->paths += more.paths;
    sum->plain_paths += more.plain_paths;
    sum->steps += more.steps;
    sum->transitions += more.transitions;
    sum->effort += more.effort;
}

void lurch_harvest_init(Harvest *harvest, const Runner *runner) {
    harvest->coverage = runner->run.entered;
    harvest->coverage_size = runner->coverage;
}

void lurch_harvest_clear(Harvest *harvest) {
    EACH (sighting, harvest->sightings)
        lurch_release(sighting->path.items);
    harvest->sightings.count = 0;
    harvest->tally = (Tally){0};
    memset(harvest->coverage, 0, harvest->coverage_size);
    lurch_sample_clear(&harvest->sample);
}

void lurch_harvest_merge(Harvest *into, Harvest *from) {
    lurch_tally_add(&into->tally, from->tally);
    for (size_t i = 0; i < into->coverage_size; i++)
        into->coverage[i] |= from->coverage[i];
    lurch_sample_merge(&into->sample, &from->sample);
    EACH (sighting, from->sightings)
        PUSH(into->sightings, *sighting);
    sightings_sift(&into->sightings);
    from->sightings.count = 0;
    lurch_harvest_clear(from);
}
