/* Guesses. A condition that lurch cannot compute becomes a free choice of the model. The same text
 * keeps its guessed value until the next event, host action or write to a name in it. */
#ifndef DATA_GUESS_H
#define DATA_GUESS_H

#include "data/scope.h"

Expr *guess_truth(const Scope *scope, Node *condition);
/* Chooses a number from 0 to labels.count - 1. Unlike guess_truth, it remembers nothing. */
Expr *guess_among(const Scope *scope, Location at, const char *text, Names labels);

/* These add code that forgets guessed values: all of them, those that read through an object or a
 * function, and those that a store to the slot may change. */
void guesses_forget(Code *code);
void guesses_forget_indirect(Code *code);
void guesses_forget_about(Code *code, const Slot *slot);

#endif
