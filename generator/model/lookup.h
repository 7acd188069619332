/* Expressions that map one integer to another value, by comparisons or through a table. */
#ifndef MODEL_LOOKUP_H
#define MODEL_LOOKUP_H

#include "model/model.h"

typedef struct {
    int64_t key;
    Expr *result;
} LookupRow;

typedef LIST(LookupRow) Lookup;

/* The result of the row whose key equals `key`. The caller knows that there always is such a row.
 * With no rows at all, the result is 0. */
Expr *lookup_expr(Model *model, Expr *key, Lookup rows);

#endif
