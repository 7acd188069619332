/* What follows when code that lurch cannot see gets hold of the chart's data. */
#ifndef DATA_ESCAPE_H
#define DATA_ESCAPE_H

#include "base/map.h"
#include "data/slot.h"

/* Its objects become opaque, and whatever its functions assign becomes unknown. */
void escape_type(Type type);
void escape_values(Values values);
/* The same for all that an object holds, but not for the object itself. */
void escape_members(const Object *object);
/* The same for all the code in a tree, as if it could run at any time. Its names are
 * the slots in `outer`, which may be NULL, or else the heap's. */
void escape_code(const Datamodel *datamodel, const Map *outer, Node *code);
/* The same for all that the slot ever holds. NULL is skipped. */
void escape_slot(Slot *slot, bool assigned);
/* Whether it can name a variable of the chart that a local hides, as `this.x` does. */
bool opaque_reaches_globals(const Node *node);
/* Whether an opaque expression might assign to the names that it mentions. */
bool opaque_may_assign(const Node *node);

#endif
