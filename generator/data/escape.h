/* Escape analysis. Data escapes when code that lurch cannot see, such as the host's, may get hold
 * of it. That code could change it at any time, so from then on it is unknown. */
#ifndef DATA_ESCAPE_H
#define DATA_ESCAPE_H

#include "data/locals.h"

/* Every object of the type becomes opaque, and whatever its functions assign becomes unknown. */
void escape_type(Type type);
void escape_values(Values values);
/* The same for only the functions that a copy of such a value would still hold. */
void escape_functions(Type type);
/* The same for all that an object holds, but not for the object itself. */
void escape_members(const Object *object);
/* Treats the tree as code that could run at any time: what it assigns becomes unknown, and what it
 * reads escapes. A name in it is one of the locals in `outer`, which may be NULL, or else a
 * variable of the datamodel. */
void escape_code(const Datamodel *datamodel, const Locals *outer, Node *code);
/* All that the slot ever holds escapes, and if it is `assigned`, the slot becomes unknown too. The
 * slot may be NULL. */
void escape_slot(Slot *slot, bool assigned);
/* Makes every variable of the chart unknown. */
void escape_variables(const Datamodel *datamodel);
/* For a write that lurch does not follow. If it is to a member of the global object, as in
 * `window.x` or `_data[key]`, each variable that it may be becomes unknown. */
void escape_global_member(const Datamodel *datamodel, const Node *location);
/* Notes the functions that code which lurch does not follow may call. */
void escape_note_calls(const Node *node);
/* Whether such code may call a function of this name, which is without any `object.` before it. */
bool escape_may_call(const char *name);
/* Whether the code can reach a variable of the chart even where a local has the same name, as
 * `this.x` does. */
bool opaque_reaches_globals(const Node *node);
/* Whether ECMAScript code gets hold of the global object itself, or runs text as code, and so may
 * write variables that it does not name. */
bool opaque_may_write_any(const Node *node, bool in_function);
/* Whether an opaque expression might assign to the names that it mentions. */
bool opaque_may_assign(const Node *node);

#endif
