/* The claims behind the `vacuous` warning. */
#ifndef LOWER_REQUIREMENTS_VACUITY_H
#define LOWER_REQUIREMENTS_VACUITY_H

#include "read/claim.h"

/* Adds the claim that the requirement's left side or A ever occurs, if it has one. */
void vacuity_watch_trigger(const Claim *claim, int number);
/* Under assumptions: adds the claim that some run which counts meets that, or exists at all. */
void vacuity_watch_premise(const Claim *claim, int number);
/* After the last pass: adds the claims that the states which the requirements name are seen. */
void vacuity_watch_states(void);

#endif
