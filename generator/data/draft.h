/* The new arrays that methods such as `filter` give. Each place in the chart has one, which is
 * filled again whenever that place runs, as the object of a literal is. */
#ifndef DATA_DRAFT_H
#define DATA_DRAFT_H

#include "data/entry.h"

/* An array that is being built. It is apart from the result, which may still be in use: in
 * `q = q.filter(f)`, the last result is what is being filtered. */
typedef struct {
    Object *result;
    Slot *elements;
    Variable *count;
} Draft;

/* `most` is the most elements that can be added. */
Draft draft_begin(const Scope *scope, const Node *node, int64_t most);
void draft_add(const Scope *scope, Draft draft, Value value);
void draft_add_gap(const Scope *scope, Draft draft);
/* `length` is how many were added if the caller knows that, and otherwise NULL. */
Value draft_finish(Scope *scope, Draft draft, Expr *length);

/* An array of the listing's entries. In a setting it has no variables and needs no code. */
Value array_of_listing(Scope *scope, const Node *node, Listing listing);

#endif
