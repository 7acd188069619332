#include "walk/results.h"

/* The most kinds of deadlock, or of sink, that one round takes up. */
enum { ROUND_DEADLOCKS = 32 };

bool lurch_suspects_lack(Suspects suspects, Cause cause) {
    int alike = 0;
    EACH (suspect, suspects) {
        if (lurch_cause_same(suspect->cause, cause) && suspect->cause.guessed == cause.guessed)
            return false;
        alike += suspect->cause.rule == cause.rule && suspect->cause.ignore == cause.ignore &&
                 suspect->cause.guessed == cause.guessed;
    }
    return !lurch_cause_is_deadlock(cause) || alike < ROUND_DEADLOCKS;
}

static int compare_suspects(const void *a, const void *b) {
    const Suspect *left = a, *right = b;
    return left->number != right->number ? ORDER(left->number, right->number)
                                         : left->order - right->order;
}

static void suspects_sift(Suspects *suspects) {
    Suspects kept = {suspects->items, 0, suspects->capacity};
    SORT(*suspects, compare_suspects);
    EACH (suspect, *suspects) {
        if (lurch_suspects_lack(kept, suspect->cause))
            kept.items[kept.count++] = *suspect;
        else
            lurch_release(suspect->path.items);
    }
    *suspects = kept;
}

void lurch_counts_add(Counts *sum, Counts more) {
    sum->paths += more.paths;
    sum->plain_paths += more.plain_paths;
    sum->steps += more.steps;
    sum->transitions += more.transitions;
    sum->effort += more.effort;
}

void lurch_results_init(Results *results, const Runner *runner) {
    results->coverage = runner->run.entered;
    results->coverage_size = LURCH_COVERAGE(runner->model);
}

void lurch_results_clear(Results *results) {
    EACH (suspect, results->suspects)
        lurch_release(suspect->path.items);
    results->suspects.count = 0;
    results->counts = (Counts){0};
    memset(results->coverage, 0, results->coverage_size);
    lurch_sample_clear(&results->sample);
}

void lurch_results_merge(Results *into, Results *from) {
    lurch_counts_add(&into->counts, from->counts);
    for (size_t i = 0; i < into->coverage_size; i++)
        into->coverage[i] |= from->coverage[i];
    lurch_sample_merge(&into->sample, &from->sample);
    EACH (suspect, from->suspects)
        PUSH(into->suspects, *suspect);
    suspects_sift(&into->suspects);
    from->suspects.count = 0;
    lurch_results_clear(from);
}
