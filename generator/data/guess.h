/* Guesses. A condition that lurch cannot compute becomes a free choice of the model. The same text
 * keeps its guessed value until a write to a name in it. If it reads anything but the chart's own
 * variables, the next event or host action ends it too. */
#ifndef DATA_GUESS_H
#define DATA_GUESS_H

#include "data/scope.h"
#include "model/model.h"

Expr *guess_truth(const Scope *scope, Node *condition);
/* Chooses a number from 0 to labels.count - 1. Unlike guess_truth, it remembers nothing. */
Expr *guess_among(const Scope *scope, Location at, const char *text, Names labels);
/* Adds a choice to the model, with a name that is made from its text and that no other has. */
int choice_add(const Datamodel *datamodel, Choice choice);

/* These add code that forgets guessed values: all that the host can change, all that a store to the
 * slot may change, and only the lasting ones among those. */
void guesses_forget(Code *code);
void guesses_forget_about(Code *code, const Slot *slot);
void guesses_forget_lasting(Code *code, const Slot *slot);
/* For where a value is new each time. If that is inside a function of the chart, no guess about a
 * call can be kept. */
void guesses_forget_calls(const Scope *scope);

/* States how long a guess lasts, among the report's assumptions. */
void guesses_describe(void);

#endif
