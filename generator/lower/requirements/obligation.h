/* Obligations: the requirements that only a whole run can break. See model/liveness.h. */
#ifndef LOWER_REQUIREMENTS_OBLIGATION_H
#define LOWER_REQUIREMENTS_OBLIGATION_H

#include "lower/events/happening.h"

/* The claim, which has its fault, is broken by a run that the assumptions allow and on which the
 * formula holds. With an `overdue`, so it is by such a run on which that ever holds. */
void obligation_add(int claim, const Formula *violation, Expr *overdue);

/* Adds a premise (see Model.premises) for the runs that the assumptions allow and on which the
 * formula holds, at the moments of the claim. Call it after all the other obligations. */
void premise_add(int claim, const Formula *formula, int fault);

/* Gives each its automaton. Call it after the last pass. */
void obligations_translate(void);

#endif
