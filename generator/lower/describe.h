/* The parts of the model that only reports need: states, transitions, events and assumptions. */
#ifndef LOWER_DESCRIBE_H
#define LOWER_DESCRIBE_H

/* Adds them to the model of the last pass. */
void model_describe(void);

#endif
