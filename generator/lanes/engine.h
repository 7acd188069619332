/* Whether a checker gets lanes. */
#ifndef LANES_ENGINE_H
#define LANES_ENGINE_H

#include "lanes/sweep.h"

typedef enum {
    WISH_NONE,
    WISH_IF_FASTER, /* counting the time to compile them */
    WISH_IF_CHEAP,  /* for a checker that may later be asked for either engine */
    WISH_ALWAYS     /* fails, with the cause, if they are impossible */
} LanesWish;

typedef struct {
    Sweep sweep;       /* its masker is NULL if there are no lanes */
    Obstacle obstacle; /* why there are none, or why `--engine auto` leaves them idle */
    int head_start_ms; /* as in runtime/lurch.h */
} Engine;

/* The model has been pruned, observed and split. */
Engine engine_choose(const Model *model, LanesWish wish);

/* For a first try without the engine's lanes, as many searches end before those would compile. */
Engine engine_deferred(const Engine *engine);

#endif
