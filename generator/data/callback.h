/* The methods of arrays that call a function for each element, such as `every` and `map`. */
#ifndef DATA_CALLBACK_H
#define DATA_CALLBACK_H

#include "data/entry.h"

typedef enum {
    METHOD_EVERY,
    METHOD_FILTER,
    METHOD_FIND,
    METHOD_FIND_INDEX,
    METHOD_FOR_EACH,
    METHOD_MAP,
    METHOD_REDUCE,
    METHOD_SOME
} Method;

/* One call of such a method. */
typedef struct {
    const Node *call;
    Method method;
    Value arrays;
    Gaps gaps;
    const Value *initial; /* for `reduce`, or NULL */
} Traversal;

/* Lowers a call for which node_calls_back holds. `arrays` must be a snapshot. `arguments` has
 * undefined in the place of a callback that is written in the call. False, with no code, if lurch
 * cannot compute it. */
bool callback_method_call(Scope *scope, const Node *call, Value arrays, Values arguments,
                          Value *result);

/* The rest is shared with data/unroll.c. */

/* What the callback is given. `so_far` counts only for `reduce`. */
Values traversal_arguments(const Traversal *traversal, Entry entry, Value so_far);
/* Whether the callback's result counts as true. NULL if that is unknown. */
Expr *traversal_truth(const Traversal *traversal, Value result);
/* For `every`, `some`, `find` and `findIndex`: whether a callback with this truth ends the search,
 * and the method's result if it ends at the entry, or with NULL if it never does. */
Expr *search_ends(const Traversal *traversal, Expr *truth);
Value search_result(const Traversal *traversal, const Entry *entry);
/* Raises the error of a `reduce` that has nothing to start from, where the condition holds. */
void reduce_check(const Scope *scope, const Traversal *traversal, Expr *is_empty);

#endif
