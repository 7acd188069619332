/* Which moves commute, in a form that a proof can test quickly; see runtime/prove/sleep.h. */
#ifndef MODEL_FOOTPRINT_H
#define MODEL_FOOTPRINT_H

#include "model/model.h"

/* One for each move, or NULL if it is plain that no two moves commute. */
const LurchFootprint *footprints_find(const Model *model);

#endif
