/* The machines of `sync` and `interleave`: the regions of the top <parallel>, or the whole chart.
 */
#ifndef LOWER_REGIONS_H
#define LOWER_REGIONS_H

#include "lower/input.h"

/* A transition, and the input that sets it off, which is NULL if it is eventless. */
typedef struct {
    const Transition *transition;
    Input *input;
    int machine;
    const char *label; /* unique in the model */
} Option;

typedef LIST(Option) Options;

/* Refuses what these semantics do not have. */
void regions_check(const Chart *chart);
int region_of_state(const Chart *chart, const State *state);

/* Sets the model's machines, its start and its end, and lists what its machines can do. */
Options regions_lower(Instance *instance);
/* Whether it may be enabled, from the state alone. */
Expr *option_may_fire(Instance *instance, Option option);
/* Whether it is enabled, where its source is active. Its input must have arrived. */
Expr *option_test(Code *code, Instance *instance, Option option);

/* Makes the input the current event, with any payload that it may have. */
void regions_take_input(Code *code, Input *input);
/* Adds the move for a plain event in a trace. */
void regions_add_traced_move(const Input *input, Code body);

#endif
