/* A few short runs that together meet every goal that can be met; see cover/goals.h. */
#ifndef RUNTIME_COVER_H
#define RUNTIME_COVER_H

#include "cover/goals.h"

typedef struct {
    Path path;
    unsigned caveats;
    Numbers goals; /* all that it meets */
} Test;

typedef struct {
    Goals goals; /* those that are still wanted have no test */
    LIST(Test) tests;
    /* No run that the search can take meets a wanted goal below this number, unless that
     * was seen. */
    int settled;
} Suite;

typedef struct {
    uint64_t seed, bytes;
    uint64_t jobs; /* no result depends on it */
} CoverLimits;

Suite *lurch_cover(const LurchModel *model, CoverLimits limits);

#endif
