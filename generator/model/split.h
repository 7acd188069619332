#ifndef MODEL_SPLIT_H
#define MODEL_SPLIT_H

#include "model/model.h"

/* Moves parts of long or deep code into new procedures, without changing what it does. A compiler
 * takes time that grows faster than the size of a function, and limits nesting. */
void model_split(Model *model);

#endif
