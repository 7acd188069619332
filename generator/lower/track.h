/* Which variable holds each compound state's active child, and as which values.
 *
 * A *track* is one such variable. In most charts each compound state has its own, so that a move
 * disturbs few guards. In a chart with very many, those that are never active together share one,
 * so that a state of the model stays small however many of them there are. */
#ifndef LOWER_TRACK_H
#define LOWER_TRACK_H

#include "read/chart.h"

typedef struct {
    const State *first; /* of the compound states on it */
    int children;       /* of them all */
} Track;

typedef struct {
    const Track *track;
    int before; /* its children have the values from before + 1 */
} Stretch;

Stretch track_stretch(const Chart *chart, const State *compound);

#endif
