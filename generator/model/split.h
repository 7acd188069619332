#ifndef MODEL_SPLIT_H
#define MODEL_SPLIT_H

#include "model/model.h"

/* Cuts the code into procedures of a size that compilers like, without changing what it does. Their
 * time grows faster than the size of a function, and they limit nesting, so parts of long or deep
 * code become new procedures. Each function also has a cost of its own, so a small procedure with
 * one call becomes a STMT_BLOCK there, whose `procedure` says what it was. */
void model_split(Model *model);

#endif
