/* Literals that make an object, an array, a function or an XML document. */
#ifndef DATA_LITERAL_H
#define DATA_LITERAL_H

#include "data/scope.h"

Value literal_evaluate(Scope *scope, Node *node);

#endif
