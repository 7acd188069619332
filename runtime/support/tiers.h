/* `lurch check` starts on code that compiled at once, while better code is compiled beside the
 * search. Each *tier* is the same C and takes the same steps, so a result never shows when one took
 * over. A checker that was compiled whole has no later tiers. */
#ifndef RUNTIME_TIERS_H
#define RUNTIME_TIERS_H

#include "lurch_library.h"

typedef struct {
    /* The same model with faster code, or NULL while there is none. */
    const LurchModel *(*faster)(void);
    /* Waits for the lanes. NULL if the search must stop first. */
    const LurchLanePlan *(*lanes)(double deadline);
    /* Waits for the slice for a claim, in code that compiles at once or else in `optimised` code.
     * NULL if it has none, or if the search must stop first. Unset if there are no slices. */
    const LurchSlice *(*slice)(int claim, bool optimised, double deadline);
} Tiers;

/* As lurch_main, for a model that has later tiers. */
int lurch_main_in_tiers(const LurchModel *model, const Tiers *tiers, int argc, char **argv);

/* `model` is the library's own copy, which the next two change. `tiers` may be NULL. */
void lurch_tiers_begin(LurchModel *model, const Tiers *tiers);
/* Takes over faster code if it is ready. Call it only while no other thread runs the model. */
void lurch_tiers_poll(void);
/* Likewise for the lanes, if they are still to come, but waits for them. */
void lurch_tiers_await_lanes(double deadline);

#endif
