/* Math.random() as a choice of the chart, with its true range from 0 up to, but not including, 1.
 */
#ifndef DATA_RANDOM_H
#define DATA_RANDOM_H

#include "data/scope.h"

/* Lowers an expression that is a random number, or that compares or rounds one. False, with no
 * code, for any other. */
bool random_evaluate(Scope *scope, Node *node, Value *value);
/* Evaluates an expression whose value goes nowhere but into the slot, which may be NULL. */
Value random_evaluate_for(Scope *scope, const Slot *slot, Node *node);
/* Whether the expression is Math.random(), perhaps scaled and shifted. */
bool random_is_drawn_by(const Scope *scope, const Node *node);
/* Notes a read of a variable other than in a comparison that random_evaluate lowers. */
void random_note_read(const Scope *scope, const Slot *slot);

#endif
