/* Questions about the chart, and about which of its states are active in a state of the model. */
#ifndef RUNTIME_CHART_H
#define RUNTIME_CHART_H

#include "findings/sending.h"
#include "support/support.h"

typedef LIST(Numbers) StatesByValue;

/* What the model's tables imply. It is worked out once, so that no question needs a pass over them.
 *
 * Guidance and shrinking treat the moves of one *group* as belonging together. That is the parallel
 * region which awaits a move's outside event, or else the move's actor. */
typedef struct LurchIndex {
    Numbers *children, *exits; /* for each of the chart's states; its exits are transitions */
    StatesByValue *held;       /* for each variable, the states that each value makes active */
    int timer, pass;           /* the moves of those kinds, or -1 */
    int *groups;               /* for each move; a region's group is -1 less its number */
    int **first_edges; /* for each obligation: where each state's edges begin, and then their end */
    Numbers goals, recoverables; /* the user's claims of these kinds */
} Index;

/* A copy of the model that has its index. Every layer from this one up needs that. */
LurchModel *lurch_chart_index(const LurchModel *model);

/* Whether the chart's state `inner` is `outer` or lies within it. */
bool lurch_within(const LurchModel *model, int inner, int outer);

double lurch_value(const LurchModel *model, const LurchState *state, int variable, int element);
bool lurch_active(const LurchModel *model, const LurchState *state, int chart_state);
/* Replaces the list with the active states, in document order. */
void lurch_active_states(const LurchModel *model, const LurchState *state, Numbers *active);
/* A new list of those that are atomic. */
Numbers lurch_active_atoms(const LurchModel *model, const LurchState *state);

/* Whether a run that the search leaves out could reach more than the search does. */
bool lurch_leaves_runs_out(const LurchModel *model);

static inline bool lurch_enabled(const LurchModel *model, const LurchState *state, int move) {
    const uint64_t *enabled = (const uint64_t *)((const char *)state + model->layout.enabled);
    return move >= 0 && (enabled[move / 64] >> move % 64 & 1);
}

/* Zeroes the time left to each timer, and not the hash. The model must have a clock. */
void lurch_times_clear(const LurchModel *model, LurchState *state);

#endif
