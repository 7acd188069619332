/* From a model to a checker that can be launched, in as little time as possible.
 *
 * TinyCC compiles the first tier, a shared object for runtime/loader. A search that goes on gets
 * the same C from the optimising compiler, and then the lanes. runtime/support/tiers.h takes them
 * over.
 */
#ifndef DRIVE_TIERS_H
#define DRIVE_TIERS_H

#include "drive/home.h"
#include "drive/launch.h"
#include "drive/slices.h"
#include "lanes/engine.h"

/* The whole source of a checker, as `gen` writes it. The model has been pruned and observed. */
CSource checker_source(Model *model, const SlicePlan *plan, LanesWish wish, Home home);

Program program_for_search(Model *model, SlicePlan *plan, LanesWish wish, Home home);
Program program_for_replay(Model *model, Home home);
/* For the source from c_pair_emit. */
Program program_for_pair(CSource source, Home home);

#endif
