/* `for...of` and `for...in`. */
#ifndef DATA_FOR_EACH_H
#define DATA_FOR_EACH_H

#include "data/scope.h"

/* Takes a NODE_EACH. If what it runs over is unknown, the loop is skipped. */
void for_each_lower(const Scope *scope, Node *node);

#endif
