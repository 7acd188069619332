/* Proves the slices of the requirements that a search has left open. A slice has every run of the
 * whole model, as far as its requirements can tell, and perhaps more. So its proof stands for the
 * whole, but a path in it counts only once the whole model has followed it. See docs/slices.md. */
#ifndef RUNTIME_SLICES_H
#define RUNTIME_SLICES_H

#include "search/search.h"

/* A checker holds its slices, or has each compiled when it is wanted, or has none. */
typedef struct {
    const LurchSlice *const *list;                                            /* ends with NULL */
    const LurchSlice *(*compile)(int claim, bool optimised, double deadline); /* see Tiers.slice */
} SliceSource;

/* What a slice made of one requirement. */
typedef struct {
    const LurchSlice *slice; /* NULL if none was tried */
    int claim;               /* its number in the slice's model */
    Judgement judgement;     /* its coverage has only `entered` and `reached`, as the whole's */
    bool has_path;           /* that breaks it, or is its witness */
} Sliced;

/* Returns a record for each claim of the whole model. It adds the paths that are confirmed to the
 * search's findings. */
const Sliced *lurch_slices_prove(Search *search, SliceSource source, Numbers open, double deadline);

#endif
