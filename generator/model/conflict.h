/* Which pieces of code give a result that depends on the order in which their machines run them. */
#ifndef MODEL_CONFLICT_H
#define MODEL_CONFLICT_H

#include "model/model.h"

typedef struct {
    Code code;
    int machine; /* that runs it */
} MachineCode;

/* For each piece: whether it conflicts with a piece of another machine. Two pieces conflict if one
 * may write a variable of the stable state that the other may read or write, calls included. An
 * array counts as one variable. */
bool *conflicts_find(const Model *model, const MachineCode *pieces, int count);

#endif
