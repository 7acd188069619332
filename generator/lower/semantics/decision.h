/* Under Settings.for_tests, tells how each condition was decided, so that tests can try each way.
 */
#ifndef LOWER_SEMANTICS_DECISION_H
#define LOWER_SEMANTICS_DECISION_H

#include "lower/structure/instance.h"

/* `truth` is the value of the condition, once the code so far has run. */
void decision_observe(Code *code, const Node *condition, Expr *truth);
void decision_observe_guard(Code *code, Instance *instance, const Transition *transition,
                            Expr *truth);

#endif
