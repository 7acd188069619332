/* Lowers the statements of a script. */
#ifndef DATA_STATEMENT_H
#define DATA_STATEMENT_H

#include "data/scope.h"

/* Returns whether control can reach its end. */
bool statement_lower(Scope *scope, Node *node);
/* Leaves out code that is not understood. Every variable that it mentions becomes unknown. */
void statement_skip(const Scope *scope, const Node *opaque);
/* Leaves out a loop that could run any number of times. What it assigns becomes unknown. */
void loop_skip(Scope *scope, Node *node);
/* A whole <script>. `at_start` is for those of the chart itself, which run before all else. */
void script_lower(Scope *scope, Node *script, bool at_start);

#endif
