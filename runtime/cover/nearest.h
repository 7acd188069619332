/* The shortest way from a state to a wanted goal. */
#ifndef RUNTIME_NEAREST_H
#define RUNTIME_NEAREST_H

#include "cover/goals.h"

/* The part of the state graph that the searches so far have needed. */
typedef struct Atlas Atlas;

typedef struct {
    enum { WAY_FOUND, WAY_NONE, WAY_UNKNOWN /* the search met a limit */ } end;
    int steps;
    Path path; /* it lasts until the next search that finds one */
} Way;

Atlas *lurch_atlas_new(Goals *goals, uint64_t bytes);
void lurch_atlas_release(Atlas *atlas);

/* A way of up to `most_steps` that meets a wanted goal and ends in a calm state. It starts in the
 * calm state `from`, or with NULL at the start. */
Way lurch_nearest(Atlas *atlas, const LurchState *from, int most_steps, uint64_t effort);
/* Keeps later searches from expecting anything of the last way that was found. */
void lurch_atlas_distrust(Atlas *atlas);

#endif
