/* Monitors: plain variables and faults, by which a step alone shows that a requirement is broken or
 * met. So every engine and export checks these with no code of its own. `number` is the claim's. */
#ifndef LOWER_REQUIREMENTS_MONITOR_H
#define LOWER_REQUIREMENTS_MONITOR_H

#include "lower/events/happening.h"

void never_monitor_add(const Claim *claim, int number, int fault);

/* For `leads-to ... within`. The fault may be NONE, and then what this returns holds from the first
 * missed deadline on. */
Expr *deadline_monitor_add(const Claim *claim, int number, int fault);

/* For `reachable`: makes the claim's condition hold after a step in which a happening met it. Call
 * goal_monitors_end after the moves are lowered. */
void goal_monitor_add(const Claim *claim, int number);
void goal_monitors_end(void);

#endif
