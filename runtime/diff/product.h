/* The product of the two charts: every pair of calm states that one run can leave them in. */
#ifndef RUNTIME_DIFF_PRODUCT_H
#define RUNTIME_DIFF_PRODUCT_H

#include "diff/lockstep.h"

typedef struct {
    uint64_t effort; /* by lurch_lockstep_effort */
    double deadline; /* or 0 */
} Budget;

bool lurch_budget_is_spent(const Lockstep *lockstep, Budget budget);

/* A member of a StateSet, whose identity is `states`. The rest says how it was first reached. */
typedef struct {
    LurchState head;
    int states[2];
    int parent;      /* -1 after the start */
    int64_t answers; /* how many times lurch_lockstep_next_answers came before the step */
    JointMove move;
    bool fell_short; /* the move is a wait that ends before the deadline */
} PairNode;

typedef struct {
    Lockstep *lockstep;
    StateSet states[2], nodes;
    int depth;            /* no run of up to so many steps differs; -1 if even the start may */
    bool complete, full;  /* every pair was visited; the memory ran out first */
    JointPath difference; /* or empty */
} Product;

/* Searches breadth first, so a difference is a shortest one. */
Product lurch_product_search(Lockstep *lockstep, Budget budget, uint64_t bytes);
/* Puts the sides' `from` states at that node. */
void lurch_product_load(const Product *product, int node);

#endif
