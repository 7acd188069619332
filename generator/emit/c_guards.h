/* The C that keeps a state's guards and claims up to date, as emit/refresh.h plans it. */
#ifndef EMIT_C_GUARDS_H
#define EMIT_C_GUARDS_H

#include "emit/c_expr.h"
#include "emit/refresh.h"

typedef struct {
    const Model *model;
    const RefreshPlan *plan;
    CExpressions *expressions;
    bool in_loop;  /* the moves are compiled into the LURCH loop */
    bool tracking; /* the State has dirty bits */
    bool gating;   /* some moves wait until every queue is empty */
    bool lone;     /* one group's function is all that it takes to refresh the guards */
    int move_words, group_words;
    Names groups; /* the function of each */

    /* The functions that the moves and procedures call, by their types in lurch_prelude.h. */
    Names refreshes, checks;

    /* A write that affects many groups sets their dirty bits through a function. */
    Text markers; /* the calls that define those functions */
    PointerMap
        marking; /* from such a set of Readers to its function's place in `refreshes`, plus 1 */
} CGuards;

CGuards *c_guards_new(const Model *model, const RefreshPlan *plan, CExpressions *expressions,
                      bool in_loop);

/* The dirty bits that are set at the start of a sequence, and of the sequences around it. */
typedef struct Dirtied {
    Masks masks;
    const struct Dirtied *outer;
} Dirtied;

/* Returns the calls that set the dirty bits for the assignments of one sequence of statements, or
 * "" if the outer sequences have set them all. It adds them to `dirtied`. */
const char *c_dirty_write(CGuards *guards, Code code, const char *indent, Dirtied *dirtied);

/* Returns the calls with which a direct move ends. */
const char *c_direct_end_write(const CGuards *guards, const MovePlan *move);

/* Appends the definitions that templates/c_checker.m4 needs, once all the code has been written.
 * Returns the size of the guards and claims, in expression nodes. */
int64_t c_guards_define(CGuards *guards, Text *input);

#endif
