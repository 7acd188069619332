/* Reading and writing `base[key]`. Throughout, `node` is that expression, for messages. */
#ifndef DATA_MEMBER_H
#define DATA_MEMBER_H

#include "data/scope.h"

/* Loads a field of an object. If it is part of an event's payload, this notes that queues must
 * carry it. */
Value field_read(Slot *field);
/* The member of whichever object the base is. This adds no code and raises no error. */
Value member_peek(Value base, const char *key);
Value member_load(Scope *scope, Value base, Value key, const Node *node);
void member_store(Scope *scope, Value base, Value key, Value value, const Node *node);
/* A store to a place that lurch cannot follow: the value escapes, and the store counts as an action
 * of the host. */
void member_store_unknown(const Scope *scope, Value value, const Node *node);
/* Whether an object that is not opaque has the field. */
Value field_exists(Object *object, const char *key);
/* `key in base`. */
Value member_exists(Scope *scope, Value base, Value key, const Node *node);

/* Raises an error where the base is null or undefined. */
void member_check_base(const Scope *scope, Value base, const Node *node);

#endif
