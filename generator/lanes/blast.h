/* Bit-blasting: a model's variables as planes, one for each bit, and its expressions as gates. */
#ifndef LANES_BLAST_H
#define LANES_BLAST_H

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
    Obstacle obstacle; /* the first that was met, after which the circuit is of no use */
} Blaster;

Blaster *blaster_new(const Model *model, int64_t size_limit);
/* Whether there is an obstacle. A circuit that has outgrown its size limit becomes one here. */
bool blaster_is_stopped(Blaster *blaster);

Shape variable_shape(const Variable *variable);
/* The plane of the lowest bit of the first element. */
int variable_plane(Blaster *blaster, const Variable *variable);

Word blast_value(Blaster *blaster, Expr *expr);
Wire blast_condition(Blaster *blaster, Expr *expr);
/* Assigns in the given lanes. With no `index`, it assigns to every element. */
void blast_assign(Blaster *blaster, Wire lanes, const Variable *variable, Expr *index,
                  const Word *value);

/* About how many vector operations these would take, without building them. `procedures` has the
 * estimate for each procedure that the code may call. */
int expr_operations(const Expr *expr);
int code_operations(Code code, const int *procedures);

#endif
