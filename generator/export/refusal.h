/* Refusing numbers that a language cannot express, with a hint at the `range` that would mend it.
 */
#ifndef EXPORT_REFUSAL_H
#define EXPORT_REFUSAL_H

#include "model/model.h"

typedef struct {
    const Model *model;
    const char *language;
} Target;

/* Exits 2, at `at` or else at the widest variable that `expr` reads. */
_Noreturn void range_refuse(Target target, Expr *expr, Location at, const char *trouble);
/* Does so if the model needs any number that is not an integer. */
void fractions_refuse(Target target);

#endif
