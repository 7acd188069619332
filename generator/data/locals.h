/* Local variables, which are scratch slots and so no part of a state. */
#ifndef DATA_LOCALS_H
#define DATA_LOCALS_H

#include "base/map.h"
#include "data/slot.h"

/* Those of one call of a function, or of the blocks in one statement. */
typedef struct Locals {
    const struct Locals *outer; /* those around it that its code can see, or NULL */
    Names names;
    Map slots;
} Locals;

Slot *local_new(Datamodel *datamodel, const char *name, Location at);
/* Makes a slot for each name. `declarations` say which of them are `let` or `const`. */
void locals_make_slots(Locals *locals, Datamodel *datamodel, Nodes declarations, Location at);
/* The innermost local of that name, or NULL. `locals` may be NULL. */
Slot *locals_find(const Locals *locals, const char *name);
/* Adds code that makes them undefined, from the name at `first` on. */
void locals_reset(Code *code, const Locals *locals, int first);

/* Locals for the `let` and `const` variables inside a statement that is in no function. */
const Locals *locals_of_statement(Datamodel *datamodel, Node *statement);

#endif
