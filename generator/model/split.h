#ifndef MODEL_SPLIT_H
#define MODEL_SPLIT_H

#include "model/model.h"

/* Cuts the code into procedures of a size that compilers like, without changing what it does. A
 * compiler's time grows faster than the size of a function, and it limits nesting, so parts of long
 * or deep code are outlined as new procedures. Each function also has a cost of its own, so a small
 * procedure with one call is inlined, as a STMT_BLOCK whose `procedure` says what it was. */
void model_split(Model *model);

/* For each procedure, how many statements call it. */
int *procedures_count_calls(const Model *model);

#endif
