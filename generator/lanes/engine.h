/* Whether a checker gets lanes, and their C source. */
#ifndef LANES_ENGINE_H
#define LANES_ENGINE_H

#include "emit/c_checker.h"
#include "lanes/sweep.h"

typedef enum {
    WISH_NONE,
    WISH_IF_FASTER, /* even with the time that they take to compile */
    WISH_IF_CHEAP,  /* also if they are small, so that a built checker has both engines */
    WISH_ALWAYS     /* fails, with the cause, if they are impossible */
} LanesWish;

typedef struct {
    Sweep sweep;       /* its masker is NULL if there are no lanes */
    Obstacle obstacle; /* why there are none, or why `--engine auto` leaves them idle */
    int head_start_ms; /* as in runtime/lurch_library.h */
} Engine;

/* The model has been pruned, observed and split. `weight` is that of its scalar source. */
Engine engine_choose(const Model *model, LanesWish wish, int64_t weight);

/* The same as far as is known without building the lanes, which many searches never need. If it has
 * no obstacle, they are still to come. */
Engine engine_deferred(const Model *model, LanesWish wish, int64_t weight);

/* Appends the lanes, or else the reason that there are none, to the checker's scalar source. */
void lanes_emit(CSource *source, const Engine *engine, const char *templates);

#endif
