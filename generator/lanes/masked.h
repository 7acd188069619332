/* Statements as bit-sliced code. Each runs under a mask: the lanes that have reached it. */
#ifndef LANES_MASKED_H
#define LANES_MASKED_H

#include "lanes/slicer.h"
#include "model/effects.h"

/* The plane gathers lanes that did the thing at this place in the runtime's block of coverage. */
typedef struct {
    int plane, place;
} Witness;

typedef struct {
    Slicer *slicer;
    Circuit *circuit;
    const Effects *effects; /* of each procedure */
    int *weights;           /* likewise: about how many operations it takes */
    bool *defined;          /* likewise: it has a function, and is not put in line */
    int first_fault;        /* the plane */
    LIST(Witness) witnesses;

    Wire mask;
    struct Exit *exit; /* of the innermost block or loop */
    int escape;        /* the depth of the outermost block that lanes have left; 0 for a fault */
} Masker;

/* Defines the functions of the procedures that the search can reach. */
Masker *masker_new(Slicer *slicer);

/* Runs the code in the lanes of Masker.mask, and leaves there those that reach its end. */
void masked_run(Masker *masker, Code code);
/* The same, with a jump past the code if it is long and no lane needs it. */
void masked_branch(Masker *masker, Code code);
void masked_run_before(Masker *masker, Code code, const Stmt *end);
void masked_fault(Masker *masker, Wire lanes, int fault);
/* Gathers the lanes in the plane, which then stands for all that just those lanes cover. */
void masked_witness(Masker *masker, Wire lanes, int plane);
void masked_cover(Masker *masker, Wire lanes, int place);

/* A function that takes a mask, and a call of one. */
void masked_function_begin(Masker *masker);
void masked_call(Masker *masker, const char *name);

#endif
