/* The sources of an expression: the primitive data that it reads and that lurch knows. */
#ifndef DATA_SOURCES_H
#define DATA_SOURCES_H

#include "data/scope.h"

typedef struct {
    const char *name; /* like `n`, `order.size` or `items[0]` */
    Value value;
} Datum;

typedef LIST(Datum) Sources;

/* Adds those that `sources` lacks, up to a limit. This adds no code. */
void sources_find(Sources *sources, const Scope *scope, const Node *node);

#endif
