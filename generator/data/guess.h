/* Conditions that lurch cannot compute are free choices. The same text keeps its value until the
 * next event, host action or write to a name in it. */
#ifndef DATA_GUESS_H
#define DATA_GUESS_H

#include "data/scope.h"

Expr *guess_truth(const Scope *scope, Node *condition);
/* A new choice each time, of 0..labels.count-1. */
Expr *guess_among(const Scope *scope, Location at, const char *text, Names labels);

void guesses_forget(Code *code);
/* Those that depend on all writes. */
void guesses_forget_indirect(Code *code);
void guesses_forget_about(Code *code, const Slot *slot);

#endif
