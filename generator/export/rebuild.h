/* Copies of integer expressions that read something else, folded afresh. */
#ifndef EXPORT_REBUILD_H
#define EXPORT_REBUILD_H

#include "model/model.h"

/* What stands for `read`. Its index, if it has one, is already rebuilt. */
typedef Expr *ReadMapper(Expr *read, Expr *index, void *context);

/* A part that does not change is shared with the original. */
Expr *expr_rebuild(Expr *expr, ReadMapper *map, void *context);

/* elements[index], by a binary search. */
Expr *expr_pick(Expr *index, Expr **elements, int count);

/* As expr_select, and it knows that equal constants are the same. */
Expr *expr_merge(Expr *condition, Expr *yes, Expr *no);

#endif
