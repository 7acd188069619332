/* What the declaration of a variable forbids: a use before it exists, and a store to a `const`. */
#ifndef DATA_DECLARATION_H
#define DATA_DECLARATION_H

#include "data/scope.h"

/* Whether only `let` and `const` declare it. */
bool declaration_is_lexical(const Slot *slot);

/* These raise error.execution where ECMAScript would. `name` is the node that names the slot. */
void declaration_check_exists(const Scope *scope, Slot *slot, const Node *name);
void declaration_check_store(const Scope *scope, Slot *slot, const Node *name);

/* Adds code that records that the variable exists from here on. */
void declaration_make(Code *code, Slot *slot);
/* Adds code that undoes that, for an invoked chart that ends. */
void declaration_undo(Code *code, Slot *slot);

/* Makes the variables that the script declares with `var`, which exist from its first line. Returns
 * those that were not yet sure to exist, and sets their Slot.exists. */
Slots declarations_hoist(const Scope *scope, Node *script);

/* Whether the body of a script or a function begins with 'use strict'. */
bool body_is_strict(const Node *body);

#endif
