/* The lanes hold only whole numbers of up to 32 bits, and only as much of an array as is likely to
 * be used. This rewrites a model's variables and expressions in those terms, and says where that is
 * not enough. A lane that gets there has *outgrown* its planes, and goes to the scalar code. */
#ifndef LANES_NARROW_H
#define LANES_NARROW_H

#include "base/pointer_map.h"
#include "model/model.h"

/* A value, as expressions of integers over the narrowed variables. */
typedef struct {
    Expr *number;
    Expr *is_minus;   /* where `number` is 0: whether that stands for -0 */
    Expr *is_nan;     /* where this holds, those two mean nothing */
    Expr *outgrows;   /* where this holds, the rest mean nothing */
    bool is_fraction; /* it, or a part of it, need not be whole, so it cannot be narrowed */
} Narrowed;

typedef struct {
    Variable *variables; /* one for each of the model's, with the same number */
    PointerMap places;   /* of large expressions in `known`, from 1 */
    LIST(Narrowed) known;
    bool met_fraction; /* within the expression in hand */
} Narrower;

/* One for Model.start, whose variables say what planes there are, and one for all later code. To
 * that, a variable is a constant if it should keep the value that the start leaves in it, as the
 * length of most arrays does. */
void narrowers_make(const Model *model, Narrower *starting, Narrower *later);

/* An element past the end of a narrowed array may be read, and must give 0. */
Narrowed narrow_expr(Narrower *narrower, Expr *expr);
/* A value that is to be stored, with `outgrows` wherever the variable cannot hold it. */
Narrowed narrow_stored(Narrower *narrower, const Variable *variable, Expr *value);
/* Likewise for the index of the element that it is stored in. */
Narrowed narrow_index(Narrower *narrower, const Variable *array, Expr *index);

#endif
