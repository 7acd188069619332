/* How the model holds the active states and the histories. Each compound state has a variable,
 * which it may share (see track.h). That holds the value of the active child, or 0 while there is
 * none. */
#ifndef LOWER_STRUCTURE_CONFIGURATION_H
#define LOWER_STRUCTURE_CONFIGURATION_H

#include "lower/structure/instance.h"

Variable *active_child(Instance *instance, const State *compound);
int child_value(const Instance *instance, const State *child);
/* Among its siblings, from 1. */
int child_place(const State *child);
/* The place of the active child, or 0. */
Expr *active_place(Instance *instance, const State *compound);
/* The child of `ancestor` that is the state, or holds it. */
const State *child_toward(const State *ancestor, const State *state);

Expr *state_is_active(Instance *instance, const State *state);
/* The variable and the value that say so. */
Variable *state_indicator(Instance *instance, const State *state, int *value);
/* Appendix D's isInFinalState. */
Expr *state_is_in_final_state(Instance *instance, const State *state);

/* Executable content asks In() of the state, so it must be right in the middle of a microstep. A
 * child of a <parallel> then has a flag of its own, which is otherwise NULL. */
void state_note_queried(Instance *instance, const State *state);
Variable *state_flag(Instance *instance, const State *state);
bool instance_queries_states(Instance *instance);

/* What a history holds for its parent, or if it is deep for a compound state below: as
 * active_place does, and for a parallel parent 1 once it has been left. */
Variable *history_value(Instance *instance, const State *history, const State *state);

/* A flag for pass_learn: one microstep may fire more than one of its transitions. */
bool *instance_fires_several(const Instance *instance);
/* It takes events: it has been started, and has not ended. */
Expr *instance_is_alive(Instance *instance);

#endif
