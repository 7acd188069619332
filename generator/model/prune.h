#ifndef MODEL_PRUNE_H
#define MODEL_PRUNE_H

#include "model/model.h"

/* Drops the procedures that never run, and the variables that no code, state or watch names.
 * Renumbers the rest. */
void model_prune(Model *model);

#endif
