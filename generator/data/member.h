/* `base[key]`. `node` is the expression, for messages. */
#ifndef DATA_MEMBER_H
#define DATA_MEMBER_H

#include "data/scope.h"

Value field_read(Slot *field);
Value member_load(Scope *scope, Value base, Value key, const Node *node);
void member_store(Scope *scope, Value base, Value key, Value value, const Node *node);
Value member_exists(Scope *scope, Value base, Value key, const Node *node);

/* Raises an error where the base is null or undefined. */
void member_check_base(const Scope *scope, Value base, const Node *node);

#endif
