/* Statements as bit-sliced code. Each runs under a *mask*: the lanes that have reached it. */
#ifndef LANES_MASKED_H
#define LANES_MASKED_H

#include "lanes/blast.h"
#include "model/effects.h"

/* For coverage: `plane` gathers the lanes that entered a state, fired a transition or met a
 * `reachable`. `place` counts through the states, then the transitions, and then the claims. */
typedef struct {
    int plane, place;
} Witness;

/* The state of the translation. */
typedef struct {
    Blaster *blaster;
    Circuit *circuit;
    const Effects *effects; /* of each procedure */
    int *operations;        /* likewise: about how many operations it takes */
    bool *defined;          /* likewise: it has a C function, and is not inlined */
    bool *runs_later;       /* likewise: code other than Model.start may call it */
    bool *outgrows;         /* likewise: a lane may outgrow its planes in that function */
    int hand_overs;         /* the places so far at which one may */
    int first_fault;        /* the plane of fault 0; the others follow it */
    LIST(Witness) witnesses;
    /* If every move begins by firing a transition, these are those marks. They are not counted, as
     * the count of steps stands for them. */
    PointerMap sure_firings;

    Wire mask;
    Wire tested;       /* the mask that the innermost real branch has found not to be empty */
    struct Exit *exit; /* of the innermost block or loop */
    /* The depth of the outermost block that some lane may have left since the innermost fork began.
     * A fault counts as depth 0. */
    int escape;
} Masker;

/* Defines the functions of the procedures that the search can reach. */
Masker *masker_new(Blaster *blaster);

/* Runs the code in the lanes of Masker.mask, and leaves there those that reach its end. */
void masked_run(Masker *masker, Code code);
/* The same for the whole body of a move, with a jump past it if it is long and no lane needs it. */
void masked_move(Masker *masker, Code body);
/* As masked_run, for the statements before `end`. */
void masked_run_before(Masker *masker, Code code, const Stmt *end);
/* Gives up the lanes of the mask that have outgrown their planes, in the values just computed. */
void masked_hand_over(Masker *masker);
void masked_fault(Masker *masker, Wire lanes, int fault);
/* Says that the plane gathers the lanes, so it will do for all else that the same wire covers. */
void masked_witness(Masker *masker, Wire lanes, int plane);
/* Records that the lanes cover a Witness.place. */
void masked_cover(Masker *masker, Wire lanes, int place);

/* Begins a C function that runs under its caller's mask, and calls such a function. */
void masked_function_begin(Masker *masker);
void masked_call(Masker *masker, const char *name);

#endif
