/* What a condition plainly requires of the values that it tests. */
#ifndef LANES_BOUNDS_H
#define LANES_BOUNDS_H

#include "model/code.h"

/* An integer lies in low..high, or else lies outside that. */
typedef struct {
    const Expr *subject;
    int64_t low, high;
    bool is_inside;
} Bound;

typedef LIST(Bound) Bounds;

/* Each of them holds wherever the condition does. */
Bounds condition_bounds(const Expr *condition);
/* Whether they show that their two conditions never hold together. */
bool bounds_conflict(Bounds a, Bounds b);

#endif
