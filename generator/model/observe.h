#ifndef MODEL_OBSERVE_H
#define MODEL_OBSERVE_H

#include "model/model.h"

/* Sets Variable.observed and Model.fickle. Data is observed if it can flow, by assignment or by
 * control, into a guard, a claim or another of the model's conditions, a control or hidden
 * variable, a choice, a mark, or a fault other than a cut. Two states that differ only in other
 * data have the same future. */
void model_observe(Model *model);

#endif
