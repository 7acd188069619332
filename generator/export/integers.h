/* Restates a model's arithmetic in small integers, which is all that the targets have. */
#ifndef EXPORT_INTEGERS_H
#define EXPORT_INTEGERS_H

#include "model/model.h"

/* An expression with the same value. What truly needs a fraction stays as it is. */
Expr *expr_in_integers(Expr *expr);
/* Does that to every expression of the model. */
void model_in_integers(Model *model);

#endif
