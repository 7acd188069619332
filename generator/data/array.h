/* Arrays: a length, and room for as many elements as the chart seems to need. A path that needs
 * more is cut. */
#ifndef DATA_ARRAY_H
#define DATA_ARRAY_H

#include "data/object.h"
#include "data/scope.h"

/* Whether every object of the type is an array whose contents are known. */
bool type_has_only_known_arrays(Type type);

Expr *array_length(Object *array);
/* The element at an index that is in bounds. */
Value array_element(Object *array, Expr *index);
Value array_load(Object *array, Value key);
/* False if the key may be neither an index nor "length", or the length no integer. */
bool array_store(Scope *scope, Object *array, Value key, Value value, Location at);

/* A shallow copy of whichever array the value is, for this microstep. `context` names the copy. */
Object *array_snapshot(Scope *scope, const Node *node, Value arrays);

void array_push(Scope *scope, Object *array, Value value, Location at);
/* Removes its first or its last element. */
Value array_take(Scope *scope, Object *array, bool first, Location at);
/* Makes the new array of `call`. False if an argument may be any other object than an array. */
bool array_concat(Scope *scope, const Node *call, Value self, Values arguments, Value *result);

#endif
