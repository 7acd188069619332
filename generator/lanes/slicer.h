/* A model's variables as planes, and its expressions as words. */
#ifndef LANES_SLICER_H
#define LANES_SLICER_H

#include "emit/identifiers.h"
#include "lanes/word.h"

/* Why a model does not run in lanes. */
typedef struct {
    const char *cause; /* NULL for no obstacle */
    Location at;
} Obstacle;

typedef struct {
    Circuit circuit;
    const Model *model;
    Identifiers names;
    int *first_planes; /* for each variable, or 0 before its first use */
    int64_t size_limit;
    Location at;       /* of the code in hand */
    Obstacle obstacle; /* the first; from then on the circuit means nothing */
} Slicer;

Slicer *slicer_new(const Model *model, int64_t size_limit);
/* Whether there is an obstacle, which the circuit's size may now be. */
bool slicer_is_stopped(Slicer *slicer);

Shape variable_shape(const Variable *variable);
/* The plane of the lowest bit of the first element. */
int variable_plane(Slicer *slicer, const Variable *variable);

Word slice_value(Slicer *slicer, Expr *expr);
Wire slice_condition(Slicer *slicer, Expr *expr);
/* Assigns in the given lanes. With no `index`, it assigns to every element. */
void slice_assign(Slicer *slicer, Wire lanes, const Variable *variable, Expr *index,
                  const Word *value);

#endif
