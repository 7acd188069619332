/* The machines of `sync` and `interleave`: the regions of the top <parallel>, or the whole chart.
 */
#ifndef LOWER_SEMANTICS_OPTION_H
#define LOWER_SEMANTICS_OPTION_H

#include "lower/events/input.h"

/* A transition, and the input that sets it off, which is NULL if it is eventless. */
typedef struct {
    const Transition *transition;
    Input *input;
    int machine;
    const char *label; /* unique in the model */
} Option;

typedef LIST(Option) Options;

/* Sets the model's machines, its start and its end, and lists what its machines can do. */
Options options_prepare(Instance *instance);
/* Whether it may be enabled, from the state alone. */
Expr *option_may_fire(Instance *instance, Option option);
/* Whether it is enabled, where its source is active. Its input must have arrived. */
Expr *option_test(Code *code, Instance *instance, Option option);

/* Makes the input the current event, with any payload that it may have. */
void option_input_take(Code *code, Input *input);
/* Adds the move for a plain event in a trace. */
void traced_move_push(const Input *input, Code body);

#endif
