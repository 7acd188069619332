/* Gives the variables of a block names of their own, so that they can become `var`s. */
#ifndef SCRIPT_SCOPE_H
#define SCRIPT_SCOPE_H

#include "script/script.h"

/* Appends the suffix to each use of the names under the node. False if that would change the
 * meaning, as where a function captures one: the tree is then spoilt. */
bool scope_rename(Node *node, Names names, const char *suffix);

#endif
