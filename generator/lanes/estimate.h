/* About how many vector operations some code will take, without building it. */
#ifndef LANES_ESTIMATE_H
#define LANES_ESTIMATE_H

#include "model/code.h"

int expr_operations(const Expr *expr);
/* `procedures` has the estimate for each that the code may call. */
int code_operations(Code code, const int *procedures);

#endif
