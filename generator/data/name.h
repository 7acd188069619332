/* What a name in an expression stands for. */
#ifndef DATA_NAME_H
#define DATA_NAME_H

#include "data/scope.h"

/* The variable that `x`, `_data.x` or, in a setting, `chart.x` is. NULL for anything else. */
Slot *name_slot(const Scope *scope, const Node *node);
/* The text of `Math.floor` or `a.b.c`, where the first name is none of the chart's. Else NULL. */
const char *name_of_global(const Scope *scope, const Node *node);
bool name_is_system(const char *name);
/* Whether a global's name starts with one of ECMAScript's own, such as Math or JSON. */
bool name_is_standard(const char *global);

/* These take a NODE_NAME for which name_slot is NULL. */
Value name_load_undeclared(const Scope *scope, const Node *name, bool may_be_missing);
void name_store_undeclared(const Scope *scope, const Node *name);

/* Gives up on what code that is not understood can reach. */
void name_escape_mentions(const Scope *scope, const Node *opaque, bool assigned);
/* The same for code that is understood, but that runs where lurch does not follow it. */
void name_escape_code(const Scope *scope, Node *code);

#endif
