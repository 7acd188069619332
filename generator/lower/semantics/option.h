/* What `sync` and `interleave` have in common. They have no queues, so all that a machine can do is
 * to fire one of its transitions, with or without an input. Each such possibility is an option. */
#ifndef LOWER_SEMANTICS_OPTION_H
#define LOWER_SEMANTICS_OPTION_H

#include "lower/events/input.h"

/* A transition, and one input that it matches. The input is NULL if it is eventless. */
typedef struct {
    const Transition *transition;
    Input *input;
    int machine;
    const char *label; /* its name in traces, which is unique in the model */
} Option;

typedef LIST(Option) Options;

/* Sets the model's machines, its start and its end, and returns all the options. */
Options options_prepare(Instance *instance);
/* Adds what the settings need beside the options' moves: time, and the world's promises. */
void options_finish(Instance *instance);
/* Whether its guard needs code or _event, and so cannot be part of a move's guard. */
bool option_is_tested_late(Instance *instance, Option option);
/* Whether it may be enabled, judged from the state alone. */
Expr *option_may_fire(Instance *instance, Option option);
/* Adds the code of its guard, and returns whether that holds. Its source must be active, and its
 * input must have arrived. */
Expr *option_test(Code *code, Instance *instance, Option option);

/* Makes the input the current event, with any payload that it may have. */
void option_input_take(Code *code, Input *input);
/* Each shows the settings what has become of that input. */
void option_input_got(Code *code, const Input *input);
void option_input_drop(Code *code, const Input *input);
/* Adds the move that replays an input taken from a trace. */
void traced_move_push(const Input *input, Code body);

#endif
