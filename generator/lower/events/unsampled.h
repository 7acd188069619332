/* What the samples of the inferred inputs leave out. */
#ifndef LOWER_EVENTS_UNSAMPLED_H
#define LOWER_EVENTS_UNSAMPLED_H

/* Tells the model which inputs are not exact, what that leaves unproved, and how many payloads an
 * input can carry. Call it after the last pass. */
void inputs_describe(void);

#endif
