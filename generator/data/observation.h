/* What a test can observe of a step: see Observation in model/model.h. These add code only under
 * Settings.for_tests. That code never changes the model's choices, so a test's trace also fits the
 * model that `lurch replay` makes. `lurch diff` hears of guesses in the same way. */
#ifndef DATA_OBSERVATION_H
#define DATA_OBSERVATION_H

#include "data/scope.h"
#include "model/model.h"

/* Appends the marks that tell of the observation, and of its values. */
void observation_add(Code *code, Observation observation, Values values);
/* The same, whatever the settings. */
void observation_tell(Code *code, Observation observation, Values values);
/* The same for one of two outcomes, whichever `truth` gives. `answers` has them in that order. */
void observation_add_either(Code *code, Expr *truth, const Observation answers[static 2]);
/* The same for each use of a guess. `text` is what the guess is about. */
void observation_add_guess(const Scope *scope, const Node *condition, const char *text,
                           Expr *truth);
/* The same for a call of the host. `arguments` is NULL where they are unknown, and `result` is
 * NULL unless the model computes it. */
void observation_add_call(const Scope *scope, const Node *call, const Values *arguments,
                          const Value *result);

#endif
