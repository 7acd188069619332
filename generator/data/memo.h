/* Where a guess is remembered, and what makes the model forget it. */
#ifndef DATA_MEMO_H
#define DATA_MEMO_H

#include "data/slot.h"

/* The number of a new memo. */
int memo_add(void);
/* A write to the variable forgets it. */
void memo_depend_on_name(int memo, const char *name);
/* Its text reads through an object or a function of the chart, so any write forgets it. */
void memo_depend_on_all(int memo);

/* Conditions: it has no value now, and it is known to be true. */
Expr *memo_is_empty(int memo);
Expr *memo_holds(int memo);
void memo_store(Code *code, int memo, Expr *truth);

void guesses_forget(Code *code);
/* Those that depend on all writes. */
void guesses_forget_indirect(Code *code);
void guesses_forget_about(Code *code, const Slot *slot);

#endif
