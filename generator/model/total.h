#ifndef MODEL_TOTAL_H
#define MODEL_TOTAL_H

#include "model/code.h"

/* Whether a small condition may be evaluated even where nothing guards it: it stays within every
 * array and within 32 bits, divides by no zero, and gives 0 or 1. */
bool condition_is_total(const Expr *condition);

#endif
