/* Which pieces of code, run by different machines, give a result that depends on their order. */
#ifndef LOWER_ENTANGLE_H
#define LOWER_ENTANGLE_H

#include "model/model.h"

typedef struct {
    Code code;
    int machine;
} Piece;

/* For each piece: whether it touches something that another machine also does, and one writes. */
bool *pieces_entangled(const Model *model, const Piece *pieces, int count);

#endif
