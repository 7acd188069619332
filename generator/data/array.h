/* Arrays. Each has a length, and room for as many elements as the chart seems to need. A path that
 * needs more is cut: the search abandons it, and the result is not exact. */
#ifndef DATA_ARRAY_H
#define DATA_ARRAY_H

#include "data/object.h"
#include "data/scope.h"

/* Whether every object of the type is an array whose contents are known. */
bool type_has_only_known_arrays(Type type);

/* The loop `for (index = 0; index < length; index++)`. Its body is added between these two calls.
 */
typedef struct {
    Stmt *stmt;
    Variable *counter;
    Expr *index; /* valid only in the body */
} ElementLoop;

ElementLoop element_loop_open(Code *code, Expr *length);
void element_loop_close(Code *code, ElementLoop loop);

/* Lets it change, and hold at least this many elements. */
void array_make_room(Object *array, int64_t room);
Expr *array_length(Object *array);
/* The caller must know that the index is in bounds. */
Value array_element(Object *array, Expr *index);
Value array_load(Object *array, Value key);
/* False, with no code, if the key may be neither an index nor "length", or if a new length may be
 * no integer. */
bool array_store(Scope *scope, Object *array, Value key, Value value, Location at);

/* A shallow copy of whichever array the value is, valid for this microstep. Each `node` has one
 * array to copy into. */
Object *array_snapshot(Scope *scope, const Node *node, Value arrays);

void array_push(Scope *scope, Object *array, Value value, Location at);
/* These move the later elements up or down. The index must be a snapshot, and in bounds. */
void array_insert(Scope *scope, Object *array, Expr *index, Value value, Location at);
void array_remove(Scope *scope, Object *array, Expr *index, Location at);
/* `shift` if `first`, and otherwise `pop`. */
Value array_take(Scope *scope, Object *array, bool first, Location at);
/* `self.concat(arguments)`. False if an argument may be an object that is not an array. */
bool array_concat(Scope *scope, const Node *call, Value self, Values arguments, Value *result);

#endif
