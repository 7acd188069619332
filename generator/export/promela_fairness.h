/* Fairness for SPIN: code that runs after each step, and sets one flag again and again on just the
 * runs that are fair. A claim accepts only such a run. */
#ifndef EXPORT_PROMELA_FAIRNESS_H
#define EXPORT_PROMELA_FAIRNESS_H

#include "export/task.h"

typedef struct {
    Code code;        /* is not flat, and includes the observer's */
    Variable *lapped; /* the flag; NULL if no claim needs it */
    Variable *mover;  /* each move must set it to `mover_of_move`, unless it is NULL */
    int *mover_of_move;
} Fairness;

/* Also adds the obligation of each chart to stop sending to itself. */
Fairness fairness_make(Task *task);

#endif
