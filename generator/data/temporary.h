/* Temporaries: names for values, which need no slot because nothing assigns to them. The parser
 * makes them for destructuring and `?.`, and a setting has one for each variable of a callback. */
#ifndef DATA_TEMPORARY_H
#define DATA_TEMPORARY_H

#include "data/scope.h"

/* The value must stay valid while the name is in use. */
void temporary_add(Scope *scope, const char *name, Value value);
/* NULL if there is none of that name. */
const Value *temporary_find(const Scope *scope, const char *name);

/* Each takes a NODE_BIND. The first only evaluates its value, checks it, and adds the temporary. */
Value bind_begin(Scope *scope, Node *bind);
Value bind_evaluate(Scope *scope, Node *bind);
/* Returns whether control can reach its end. */
bool bind_lower(Scope *scope, Node *bind);

#endif
