/* The passes from model to model, in the order in which they run. */
#ifndef MODEL_PASSES_H
#define MODEL_PASSES_H

#include "model/model.h"

/* Drops the procedures that never run, and the variables that no code, state or watch names.
 * Renumbers the rest. */
void model_prune(Model *model);

/* Sets Variable.observed and Model.unobserved_feeds_back. Data is observed if it can flow, by
 * assignment or by control, into a guard, a claim or another of the model's conditions, a control
 * or hidden variable, a choice, a mark, or a fault other than a cut. Two states that differ only in
 * other data have the same future. */
void model_observe(Model *model);

/* Cuts the code into procedures of a size that compilers like, without changing what it does. A
 * compiler's time grows faster than the size of a function, and it limits nesting, so parts of long
 * or deep code are outlined as new procedures. Each function also has a cost of its own, so a small
 * procedure with one call is inlined, as a STMT_BLOCK whose `procedure` says what it was. It also
 * adds Model.long_step_cut, or sets that to NONE. */
void model_split(Model *model);

/* For each procedure, how many statements call it. */
int *procedures_count_calls(const Model *model);

#endif
