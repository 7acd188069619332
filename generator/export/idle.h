/* Where a move that is enabled may still do nothing, because its body tests more than its guard. */
#ifndef EXPORT_IDLE_H
#define EXPORT_IDLE_H

#include "model/model.h"

/* The stable states in which some outcome of the move fires no transition, meets no fault that ends
 * the path, and leaves the data as it is. The model is sliced, and `fired` is Slice.fired. */
Expr *move_may_do_nothing(const Model *model, const Move *move, const Variable *fired);

#endif
