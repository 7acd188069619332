/* Questions about the chart, and about which of its states are active in a state of the model. */
#ifndef RUNTIME_CHART_H
#define RUNTIME_CHART_H

#include "core/support.h"

typedef LIST(Numbers) StatesByValue;

/* What the model's tables imply. It is worked out once, so that no question needs a pass over them.
 *
 * The actors are the machines, then the system as a whole for a move that has none, then the clock.
 * A party is a hint for guiding and shrinking: the parallel region that awaits a move's outside
 * event, or else the move's actor. */
typedef struct LurchIndex {
    Numbers *children, *exits; /* for each of the chart's states; its exits are transitions */
    StatesByValue *held;       /* for each variable, the states that each value makes active */
    Numbers takes;             /* the TAKE moves */
    int timer, pass;           /* the moves of those kinds, or -1 */
    int clock;                 /* the actor of passing time */
    int *actors, *parties;     /* for each move; a region's party is -1 less its number */
    bool guesses;              /* some choice is one */
} Index;

/* A copy of the model that has its index. All of the runtime needs that. */
const LurchModel *lurch_chart_index(const LurchModel *model);

/* Whether the chart's state `inner` is `outer` or lies within it. */
bool lurch_within(const LurchModel *model, int inner, int outer);
/* `CHART.id` in a system, and otherwise the id. */
const char *lurch_state_name(const LurchModel *model, int chart_state);

double lurch_value(const LurchModel *model, const LurchState *state, int variable, int element);
bool lurch_active(const LurchModel *model, const LurchState *state, int chart_state);
/* Replaces the list with the active states, in document order. */
void lurch_active_states(const LurchModel *model, const LurchState *state, Numbers *active);
/* A new list of those that are atomic. */
Numbers lurch_active_atoms(const LurchModel *model, const LurchState *state);

#endif
