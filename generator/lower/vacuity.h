/* Settings that may pass only because they are tested in stable states. */
#ifndef LOWER_VACUITY_H
#define LOWER_VACUITY_H

/* Adds the `reachable` claims behind the `vacuous` warnings, after the user's own claims. */
void vacuity_claims_add(void);

#endif
