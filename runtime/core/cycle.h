/* Follows one run, to tell whether a cycle or a stop in it breaks `progress` or `leads-to`.
 *
 * Fairness is owed to each actor of core/chart.h, which is served when it moves, or cannot. One
 * more actor is served only when a transition fires, so that a lap of dropped inputs is no cycle.
 */
#ifndef RUNTIME_CYCLE_H
#define RUNTIME_CYCLE_H

#include "core/stuck.h"

typedef struct {
    int claim;
    bool pending;     /* the run owes a state in which the goal holds */
    int64_t last_met; /* when it last did */
} Debt;

typedef struct {
    uint64_t hash;
    int64_t time;
} Visit;

typedef struct {
    const LurchModel *model;
    LIST(Debt) debts;     /* one for each such setting */
    int actors, firing;   /* how many there are, and the last */
    bool *able;           /* for each actor, in the state seen last */
    int64_t *served;      /* for each actor, when it last was */
    int64_t now;          /* counts the states seen, and runs on from one run to the next */
    uint64_t transitions; /* the run's count, in the state seen last */
    Visit *visits;
} Monitor;

void lurch_monitor_init(Monitor *monitor, const LurchModel *model);
/* Call it after each step of a run, with the move that the runner took. */
void lurch_monitor_see(Monitor *monitor, int move, const Runner *runner);
/* Whether repeating everything since the time `start` would be fair, and leave the debt unpaid. */
bool lurch_monitor_starves(const Monitor *monitor, const Debt *debt, int64_t start);
/* By hash table: the time since which the run seems to have done so and come round, or -1. */
int64_t lurch_monitor_lap(Monitor *monitor, const Debt *debt, const LurchState *state);

/* Fills monitor->able, and returns whether any actor but the last is. */
bool lurch_monitor_able(Monitor *monitor, const LurchState *state);
/* Whether a run that owes the claim something may simply end in this state. */
bool lurch_monitor_stops(Monitor *monitor, int claim, const LurchState *state);
/* Whether the state pays what is owed to a claim, and whether it would run up a debt if not. */
bool lurch_claim_met(const LurchModel *model, int claim, const LurchState *state);
bool lurch_claim_asked(const LurchModel *model, int claim, const LurchState *state);

#endif
