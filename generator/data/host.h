/* Names that the user's C gives: its functions, variables and constants. */
#ifndef DATA_HOST_H
#define DATA_HOST_H

#include "data/scope.h"
#include "model/host.h"

/* Each is NULL unless the C gives the name. The second takes a name or a member, and is also NULL
 * if the chart declares it. */
const HostSymbol *host_find(const char *name, Location at);
const HostSymbol *host_symbol(const Scope *scope, const Node *node);

Value host_load(const Scope *scope, const Node *node, const HostSymbol *symbol);
void host_store(const Scope *scope, const Node *node, const HostSymbol *symbol, Value value);
Value host_function_call(Scope *scope, const Node *call, const HostSymbol *symbol);

#endif
