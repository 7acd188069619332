/* Bit-blasting: a model's variables as planes, one for each bit, and its expressions as gates. */
#ifndef LANES_BLAST_H
#define LANES_BLAST_H

#include "emit/identifiers.h"
#include "lanes/narrow.h"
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
    Narrower starting, later, *narrower; /* the last is that for the code in hand */
    bool has_fixed;                      /* the first two differ */
    Wire outgrown;     /* the lanes in which a value is wrong; the user of that value clears this */
    int *first_planes; /* for each variable, or 0 before its first use */
    int64_t size_limit;
    Location at;       /* of the code in hand */
    Obstacle obstacle; /* the first that was met, after which the circuit is of no use */
} Blaster;

Blaster *blaster_new(const Model *model, int64_t size_limit);
/* Whether there is an obstacle. A circuit that has outgrown its size limit becomes one here. */
bool blaster_is_stopped(Blaster *blaster);

/* As the lanes hold it. */
const Variable *variable_narrowed(const Blaster *blaster, const Variable *variable);
Shape variable_shape(const Blaster *blaster, const Variable *variable);
/* The plane of the lowest bit of the first element. */
int variable_plane(Blaster *blaster, const Variable *variable);

/* These add to Blaster.outgrown. */
Word blast_value(Blaster *blaster, Expr *expr);
Wire blast_condition(Blaster *blaster, Expr *expr);
/* An assignment or a fill, in the given lanes. */
void blast_assignment(Blaster *blaster, Wire lanes, const Stmt *stmt);

/* Assigns a value that it can hold to a scalar, in the given lanes. */
void blast_store(Blaster *blaster, Wire lanes, const Variable *variable, const Word *value);

/* Adds to Blaster.outgrown where a variable differs from what the later code takes it to be. */
void blast_check_fixed(Blaster *blaster);
/* Says that the condition holds in the lanes that run the code in hand. */
void blast_assume(Blaster *blaster, const Expr *condition);

/* About how many vector operations these would take, without building them. `procedures` has the
 * estimate for each procedure that the code may call. */
int expr_operations(Blaster *blaster, Expr *expr);
int code_operations(Blaster *blaster, Code code, const int *procedures);

#endif
