/* One of the two models of `lurch diff`, with the names by which its parts meet the other's. */
#ifndef MODEL_COMPARED_H
#define MODEL_COMPARED_H

#include "model/model.h"

typedef struct {
    Model *model;
    const char *path;
    /* Each instance has an *address*, which is the ids of the <invoke>s that lead to it. */
    Names states;     /* for each state, its address and id; NULL if the chart gives it no id */
    Names recipients; /* for each move, the address that its input is for; NULL if it has none */
    Names services;   /* for each move, the service whose end it brings, or NULL */
    int64_t divisor, shortest, longest; /* of its delays, or 0 */
} ComparedModel;

#endif
