/* How the model holds the configuration, which is the set of active states, and the values of the
 * histories. */
#ifndef LOWER_STRUCTURE_CONFIGURATION_H
#define LOWER_STRUCTURE_CONFIGURATION_H

#include "lower/structure/instance.h"

/* The variable that holds the child_value of a compound state's active child. */
Variable *active_child(Instance *instance, const State *compound);
int child_value(const Instance *instance, const State *child);
/* Its place among its siblings, from 1. */
int child_place(const State *child);
/* The child_place of the active child, or 0 if there is none. */
Expr *active_place(Instance *instance, const State *compound);
/* The child of `ancestor` that is the state, or holds it. */
const State *child_toward(const State *ancestor, const State *state);

Expr *state_is_active(Instance *instance, const State *state);
/* The state is active just when this variable has the `value`. */
Variable *state_indicator(Instance *instance, const State *state, int *value);
/* Appendix D's isInFinalState. */
Expr *state_is_in_final_state(Instance *instance, const State *state);

/* Notes that executable content calls In() on the state. The answer must then be right even in the
 * middle of a microstep, when some regions have been entered and others not yet. */
void state_note_queried(Instance *instance, const State *state);
/* The flag that such a state has if it is a region of a <parallel>. Otherwise NULL. */
Variable *state_flag(Instance *instance, const State *state);
/* Whether state_note_queried was called for any of its states. */
bool instance_queries_states(Instance *instance);

/* A part of Appendix D's historyValue. For a compound state, the variable holds the active_place
 * that it had when the history's parent was last left. The state is that parent, or for a deep
 * history any state below it. For a parent that is a <parallel>, it is 1 once that has been
 * left. */
Variable *history_value(Instance *instance, const State *history, const State *state);

/* A flag for pass_learn: one microstep may fire more than one of the chart's transitions. */
bool *instance_fires_several(const Instance *instance);
/* Whether it has entered its first states, and has not been cleared since. */
Expr *instance_has_started(Instance *instance);
/* Whether it takes events: it has been started, and has not ended. */
Expr *instance_is_alive(Instance *instance);

#endif
