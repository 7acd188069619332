/* What a name in an expression stands for. */
#ifndef DATA_NAME_H
#define DATA_NAME_H

#include "data/scope.h"

/* The slot of the variable that `x` or `_data.x` names, or in a setting `chart.x`. NULL for
 * anything else. */
Slot *name_slot(const Scope *scope, const Node *node);
/* The text of a dotted name such as `Math.floor`, if it does not start with a variable of the chart
 * or a system variable. Otherwise NULL. */
const char *name_of_global(const Scope *scope, const Node *node);
bool name_is_system(const char *name);
/* Whether a global's name starts with one of ECMAScript's own, such as Math or JSON. */
bool name_is_standard(const char *global);

/* Reads the variable that the node names, which is an error if it does not exist yet. */
Value name_load(const Scope *scope, Slot *slot, const Node *node);
/* Whether a `volatile` setting covers this name or member. */
bool name_is_volatile(const Scope *scope, const Node *node);

/* These take a NODE_NAME for which name_slot is NULL. `may_be_missing` is for the operand of
 * `typeof`, where an undeclared name is no error. */
Value name_load_undeclared(const Scope *scope, const Node *name, bool may_be_missing);
void name_store_undeclared(const Scope *scope, const Node *name);

/* Every variable that a NODE_OPAQUE mentions escapes, and if `assigned`, becomes unknown. */
void name_escape_mentions(const Scope *scope, const Node *opaque, bool assigned);
/* escape_code, for a tree that can see the scope's locals. */
void name_escape_code(const Scope *scope, Node *code);

#endif
